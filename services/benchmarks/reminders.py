"""CLINC150's requests for a reminder: is the right time set, a question asked, or a wrong time set?

python -m benchmarks.reminders path/to/data_full.json [--show]

The labels are model-labelled, for the training and validation splits. They are keyed by a hash of
the request, so that none of CLINC's text is here. A request with no label gives no time.
"""

import hashlib
import json
from collections import Counter
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from benchmarks import report
from yantrik.dates import read_request, read_when
from yantrik.terminal.output import run

_LABELS = Path(__file__).parent / "data/clinc_reminders_model_labelled.json"
_SPLITS, _INTENT = ("train", "val"), "reminder_update"
_NOW = datetime(2026, 1, 14, 8, tzinfo=ZoneInfo("America/New_York"))  # a Wednesday


@click.command()
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--show", is_flag=True, help="Also print each request and how it was read.")
def main(data: Path, show: bool) -> None:
    """Read each request for a reminder in the CLINC150 file DATA."""
    splits, labels = json.loads(data.read_bytes()), json.loads(_LABELS.read_bytes())
    requests = [text for name in _SPLITS for text, intent in splits[name] if intent == _INTENT]
    counts = Counter[tuple[bool, str]]()
    for text in requests:
        meant, found = labels.get(hashlib.sha256(text.encode()).hexdigest()[:12]), _time_of(text)
        outcome = "asked" if found is None else "right" if found == meant else "wrong"
        counts[meant is not None, outcome] += 1
        if show:
            click.echo(f"{outcome}\t{text}\t{found}\t{read_request(text, _NOW)}")
    timed = [outcome for has_time, outcome in counts.elements() if has_time]
    untimed = [outcome for has_time, outcome in counts.elements() if not has_time]
    rows = [
        report.Row.share("Gives a time: right", [o == "right" for o in timed], at_least=95),
        report.Row.share("Gives a time: asked", [o == "asked" for o in timed]),
        report.Row.share("Gives a time: wrong", [o == "wrong" for o in timed], at_most=0),
        report.Row.share("Gives none: a time is set", [o == "wrong" for o in untimed], at_most=0),
    ]
    click.echo(report.table(rows))


def _time_of(text: str) -> str | None:
    """Return the first time, with the frequency if it repeats."""
    if not (at := read_request(text, _NOW).at):
        return None
    due = read_when(at, _NOW)
    return f"{due.at:%F %R}" + (f" {due.series.rule.partition(';')[0]}" if due.series else "")


if __name__ == "__main__":
    run(main)
