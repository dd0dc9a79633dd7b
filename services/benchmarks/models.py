"""make bench-models"""

from pathlib import Path

import click

from benchmarks import diaries, labels, report, xquad
from benchmarks.report import Row

DATA = Path(__file__).parents[1] / "training" / "data"
_PARTS = ("diaries", "sentences")


@click.command()
@click.option("--validation", is_flag=True, help="Use the sets that thresholds are chosen on.")
@click.option("--only", type=click.Choice([*_PARTS, "public"]), help="Only this part.")
@click.option("--clinc", type=click.Path(exists=True, path_type=Path), help="data_full.json")
@click.option("--xquad", "folder", type=click.Path(exists=True, path_type=Path), help="Its folder")
def main(validation: bool, only: str | None, clinc: Path | None, folder: Path | None) -> None:
    """Measure the trained models through the service. Never tune on the held-out sets."""
    sets = DATA / ("validation" if validation else "held-out")
    if only in (None, "diaries"):
        _show("Diaries", diaries.measure(list(map(diaries.read, sorted(sets.glob("*.diary.txt"))))))
        for path in sorted(sets.glob("*.pairs.jsonl")):
            _show(path.name, diaries.pairs(path))
    for path in sorted(sets.glob("*.sentences.txt")) if only in (None, "sentences") else ():
        _show(path.name, labels.classes(path))
    if clinc:
        _show("CLINC150", labels.requests(clinc))
    if folder:
        _show("XQuAD", xquad.measure(folder))


def _show(title: str, rows: list[Row]) -> None:
    click.echo(f"{title}\n\n{report.table(rows)}\n")


if __name__ == "__main__":
    main()
