"""Refreshing sources in the foreground, with progress bars and a report."""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import click

from yantrik.cli.cards import INCOGNITO, at_home
from yantrik.cli.connection import LONG_WAIT, ask, connect
from yantrik.cli.tables import progress
from yantrik.contracts.memory.sources import ShownSource, Sources
from yantrik.contracts.memory.talk import SOURCE_PATH
from yantrik.errors import Exit, YantrikError
from yantrik.host.paths import locate
from yantrik.redaction.advice import TO_THE_VAULT
from yantrik.sources.listing import Away
from yantrik.sources.refresh import Refresh
from yantrik.surface.client import Client, Unavailable
from yantrik.surface.wire import Refusal
from yantrik.terminal.output import counted, plain, print_json, warn

if TYPE_CHECKING:
    from rich.progress import Progress

_POLL_SECONDS = 0.1
_SMALL_SOURCE = 300  # passages
_COUNTS = ("added", "removed", "kept_out", "redacted", "fixes")


class Brought(NamedTuple):
    sources: list[ShownSource]
    counts: dict[str, Counter[str]]  # by source
    failures: list[YantrikError]


def bring_in(ids: Sequence[str], *, wait: bool) -> Brought:
    with connect("memory", LONG_WAIT) as client, progress() as bar:
        counts, failures = _read(client, bar, ids)
        sources = await_vectors(client, bar, ids, wait=wait)
    _have_them_followed(ids)
    return Brought(sources, counts, failures)


def report(brought: Brought, *, as_json: bool) -> None:
    """Exit with a failure if a source gave nothing but problems."""
    sources, counts, failures = brought
    totals = {name: sum(some[name] for some in counts.values()) for name in _COUNTS}
    if as_json:
        shown = [{**one, **{n: counts[one["id"]][n] for n in _COUNTS}} for one in sources]
        print_json({"sources": shown, **totals})
    for one in sources:
        if not as_json:
            click.echo(_summary(one, counts[one["id"]]))
        warn_of_problems(one)
    if totals["redacted"]:
        warn(f"Secrets were redacted in {counted(totals['redacted'], 'passage')}. {TO_THE_VAULT}")
    for failure in failures:
        warn(str(failure))
    if any(one["problems"] and not one["passages"] for one in sources) or not all(
        isinstance(one, Away) for one in failures
    ):
        sys.exit(Exit.FAILED)


def _read(
    client: Client, bar: "Progress", ids: Sequence[str]
) -> tuple[dict[str, Counter[str]], list[YantrikError]]:
    listed, task = (
        client.act_typed(Sources, "list_sources"),
        bar.add_task("Reading, KiB", total=None),
    )
    if listed["incognito"]:
        raise Refusal(INCOGNITO)

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done >> 10, total=total >> 10)

    refresher, failures = Refresh(locate(), client, listed["epoch"], show), []
    counts = {source_id: Counter[str]() for source_id in ids}
    for one in (one for one in listed["sources"] if one["id"] in ids and one["followed"]):
        try:
            counts[one["id"]] = refresher.run(one, again=True)
        except Unavailable:
            raise
        except YantrikError as error:  # the other sources go on
            failures.append(error)
    bar.remove_task(task)
    return counts, failures


def await_vectors(
    client: Client, bar: "Progress", ids: Sequence[str], *, wait: bool
) -> list[ShownSource]:
    """The memory service embeds by itself, so an interruption here loses nothing."""
    task, most = bar.add_task("Embedding and classing", total=None), 0
    while True:
        listed = client.act_typed(Sources, "list_sources")
        sources = [one for one in listed["sources"] if one["id"] in ids]
        if not (waiting := sum(map(_work_left, sources))) or not wait:
            return sources
        if listed["failure"]:
            raise YantrikError(
                f"It can be found by words, but embedding has stopped. {listed['failure']}"
            )
        bar.update(task, completed=(most := max(most, waiting)) - waiting, total=most)
        time.sleep(_POLL_SECONDS * (1 if waiting < 500 else 10))


def _work_left(one: ShownSource) -> int:
    """Nobody need wait for the classes of a large source that no mind sees."""
    classes_matter = one["shared"] or one["passages"] <= _SMALL_SOURCE
    return one["waiting"] + one["unclassed"] * classes_matter


def _have_them_followed(ids: Sequence[str]) -> None:
    try:
        if ids:
            ask("shell", "follow_sources")
    except YantrikError as error:
        warn(f"Changes are read only by `yantrik source refresh` for now. {error}")


def _summary(one: ShownSource, counts: Counter[str]) -> str:
    size = f"{counted(one['passages'], 'passage')} in {counted(one['files'], 'file')}"
    names = {"added": "new", "removed": "removed", "kept_out": "kept out", "fixes": "fixes learned"}
    changes = [f"{counts[key]:,} {name}" for key, name in names.items() if counts[key]]
    if one["waiting"]:
        changes.append(f"{one['waiting']:,} still to embed")
    what = ", ".join(changes) or ("no change" if one["passages"] else "nothing to read")
    lines = [f"{short_path(one['path'])}: {size} ({what})."]
    if one["path"] == SOURCE_PATH:
        return lines[0]
    if not one["followed"]:
        lines.append("Its files are not being read. To read them: yantrik source add PATH")
    if not one["shared"]:
        lines.append(f"Only you see it. To let agents: yantrik source share {one['id'][:8]}")
    elif one["hidden"]:
        lines.append(f"Agents see it, but need a grant for {counted(one['hidden'], 'passage')}.")
    return "\n  ".join(lines)


def warn_of_problems(one: ShownSource) -> None:
    for problem in one["problems"]:
        warn(f"{short_path(problem['path'])}: {problem['problem']}")
    if (more := one["problems_total"] - len(one["problems"])) > 0:
        warn(f"... and {counted(more, 'more file')} in {short_path(one['path'])}.")


def short_path(path: str) -> str:
    return plain(at_home(path))
