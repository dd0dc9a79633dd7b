"""make bench-sources: how well and how quickly folders and conversations are searched."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from benchmarks import large_sources, report, service, xquad
from benchmarks.report import Row
from benchmarks.service import Service
from yantrik.host.paths import locate
from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.models import library
from yantrik.models.runtime import Embedder, run_each
from yantrik.sources import pieces

_PARTS = ("beam", "xquad", "adding", "large")
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("beam", type=_FOLDER)
@click.option("--xquad", "articles", type=_FOLDER, help="XQuAD's folder.")
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Only this part.")
def main(beam: Path, articles: Path | None, only: tuple[str, ...]) -> None:
    """BEAM is a folder with N.jsonl, a plain conversation file, and N.questions.json a chat."""
    chats = sorted(beam.glob("*.jsonl"))
    parts = {
        "beam": lambda: _beam(chats),
        "xquad": lambda: _xquad(articles) if articles else [],
        "adding": lambda: _adding(chats),
        "large": lambda: large_sources.measure(chats, _embedder()),
    }
    for part in only or _PARTS:
        click.echo(f"{part}\n\n{report.table(parts[part]())}\n")


@contextmanager
def _fresh() -> Iterator[Service]:
    with tempfile.TemporaryDirectory() as home, service.running(Path(home)) as ours:
        yield ours


def _add(ours: Service, *arguments: object) -> float:
    """Return the seconds that `yantrik source add` took."""
    command = [
        str(Path(sys.executable).with_name("yantrik")),
        "source",
        "add",
        *map(str, arguments),
    ]
    began = time.perf_counter()
    subprocess.run(command, env={"YANTRIK_HOME": str(ours.home)}, check=True, capture_output=True)
    return time.perf_counter() - began


def _embedder() -> Embedder:
    return Embedder(library.need(DEFAULT_EMBEDDER, "embedder", locate()))


def _beam(chats: list[Path]) -> list[Row]:
    shares, updates, sizes = list[float](), list[bool](), list[int]()
    for chat in chats:
        with _fresh() as ours:
            _add(ours, chat)
            for question in json.loads(chat.with_suffix(".questions.json").read_bytes()):
                hits = ours.client.act("recall", query=question["question"])["hits"]
                refs, evidence = [hit["ref"] for hit in hits], set(question["evidence"])
                sizes.append(sum(len(hit["text"]) for hit in hits))
                shares += [len(evidence.intersection(refs)) / len(evidence)] if evidence else []
                if "updated_info" in question.get("parts", ()):
                    updates.append(_is_update_first(refs, question["parts"]))
    beside = f"{len(shares)} questions"
    return [
        Row("Evidence recall@10", statistics.mean(shares), "", at_least=0.68, beside=beside),
        Row.share("The update above the original", updates, at_least=75),
        Row(
            "Ten hits, at most",
            max(sizes),
            "characters",
            at_most=10_000,
            beside=f"mean {statistics.mean(sizes):,.0f}",
        ),
    ]


def _is_update_first(refs: list[str], parts: Any) -> bool:
    def rank(part: str) -> int:
        return min((refs.index(ref) for ref in parts.get(part, ()) if ref in refs), default=99)

    return rank("updated_info") < rank("original_info")


def _xquad(folder: Path) -> list[Row]:
    articles = xquad.read(folder, "en")
    with _fresh() as ours:
        (notes := ours.home / "notes").mkdir()
        xquad.write(notes, articles)
        _add(ours, notes, "--share")
        (source,) = ours.client.act("list_sources")["sources"]
        hidden = Row("Passages that need a grant", 100 * source["hidden"] / source["passages"], "%")
        return [*xquad.rows(ours.client, "en", articles, articles, target=95), hidden]


def _adding(chats: list[Path]) -> list[Row]:
    """The chats' turns as Markdown files of a few pages: all for words, and a part for vectors."""
    turns = [json.loads(line)["text"] for chat in chats for line in chat.read_bytes().splitlines()]
    with _fresh() as ours:
        megabytes = _write(ours.home / "all", turns)
        by_words = 10 * _add(ours, ours.home / "all", "--no-wait") / megabytes
    rows = [Row("Searchable by words, for 10 MB", by_words, "s", at_most=20)]
    for title, options in (("Embedded", ()), ("Embedded and classed, to share", ("--share",))):
        with _fresh() as ours:
            _write(folder := ours.home / "some", turns[: len(turns) // 8])
            count, bare_seconds = _bare(folder)
            ours_seconds = _add(ours, folder, *options)
        beside = f"{count / ours_seconds:.0f} against {count / bare_seconds:.0f} passages a second"
        target = None if options else 0.7
        rows.append(
            Row(
                f"{title}, against the bare embedder",
                bare_seconds / ours_seconds,
                "×",
                target,
                None,
                beside,
            )
        )
    return rows


def _write(folder: Path, turns: list[str]) -> float:
    folder.mkdir()
    pages = ("\n\n".join(turns[start : start + 4]) for start in range(0, len(turns), 4))
    return sum((folder / f"{n}.md").write_text(page) for n, page in enumerate(pages)) / 1e6


def _bare(folder: Path) -> tuple[int, float]:
    """Return how many passages the folder has, and how long the embedder alone takes for them."""
    texts, embedder = [], _embedder()
    for path in folder.iterdir():
        with path.open("rb") as file:
            found = (item.fields for item in pieces.of_file(path.name, file, 0, path))
            texts += [f"{one['heading']}: {one['text']}" for one in found]
    began = time.perf_counter()
    run_each(embedder.whole, texts)
    return len(texts), time.perf_counter() - began


if __name__ == "__main__":
    main()
