"""import, and undoing one."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from yantrik import readers
from yantrik.cli.connection import LONG_WAIT, connect, memory, scope_options
from yantrik.cli.import_run import Run
from yantrik.cli.tables import progress
from yantrik.errors import Exit, YantrikError
from yantrik.readers.folders import Skipped, walk
from yantrik.redaction.advice import TO_THE_VAULT
from yantrik.surface.client import Unavailable
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, excerpt, json_option, plain, print_json, warn

_STDIN = Path("/dev/stdin")
_PATH = click.Path(exists=True, allow_dash=True, path_type=Path)
_FOR_GOOD = "Notes that an import removed, because their file had changed, do not come back."


@dataclass
class _Files:
    taken: list[Path] = field(default_factory=list)
    others: int = 0  # in folders, of a sort that holds no notes
    is_one: bool = False  # one file was named, so its failure is the command's


@click.command("import")
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("--format", "format_", type=click.Choice(readers.FORMATS), help="Default: detect.")
@click.option("--undo", is_flag=True, help="Undo the last import, or the one whose id follows.")
@scope_options
@json_option
def import_(
    paths: tuple[str, ...], format_: str | None, undo: bool, as_json: bool, **scope: Any
) -> None:
    """Bring in notes or another memory's export, from files or folders. Safe to run again.

    It reads Yantrik's JSONL, Markdown notes, a mem0 export, and the reference MCP memory
    server's file. Bad lines are named and the rest goes in. Give - to read standard input.
    Importing edited notes again removes the lines that they no longer hold.
    """
    if undo and (len(paths) > 1 or format_ or any(scope.values())):
        raise click.UsageError("--undo takes one import's id, or nothing for the last import.")
    if undo:
        _undo(paths[0] if paths else None, as_json)
    elif paths:
        _import([Path(str(_PATH(path))) for path in paths], format_, scope, as_json)
    else:
        raise click.UsageError("Name a file or a folder to import, or - for standard input.")


def _import(paths: Sequence[Path], format_: str | None, scope: Json, as_json: bool) -> None:
    with connect("memory", LONG_WAIT) as client, progress() as bar:
        task = bar.add_task("Importing")
        run = Run(client, scope, lambda line: bar.update(task, completed=line))
        files = _find(paths, run)
        try:
            for number, file in enumerate(files.taken, 1):
                doing = "Importing" if files.is_one else f"File {number} of {len(files.taken)}"
                bar.reset(task, description=f"{doing}, line", total=_count_lines(file))
                _add(run, file, format_, files)
            removed = run.finish()
        except (YantrikError, KeyboardInterrupt):
            if run.counts["stored"]:
                warn(f"The import was cut short. Run it again, or: yantrik import --undo {run.id}")
            raise
    _report(run, files, removed, as_json)
    if any(problem["outcome"] == "error" for problem in run.problems) or run.counts["error"]:
        sys.exit(Exit.FAILED)


def _add(run: Run, file: Path, format_: str | None, files: _Files) -> None:
    try:
        run.add(file, format_)
    except YantrikError as error:
        if files.is_one or isinstance(error, Unavailable):
            raise
        run.note(file, None, "error", str(error))


def _find(paths: Sequence[Path], run: Run) -> _Files:
    files = _Files(is_one=len(paths) == 1 and not paths[0].is_dir())
    for path in paths:
        if path == Path("-") or not path.is_dir():
            files.taken.append(_STDIN if path == Path("-") else path)
            continue
        try:
            _find_in(path, files, run)
        except YantrikError as error:
            run.note(path, None, "error", str(error))
    files.taken = list({file.resolve(): file for file in files.taken}.values())
    return files


def _find_in(folder: Path, files: _Files, run: Run) -> None:
    for entry in list(walk(folder)):
        path = folder / entry.path
        if isinstance(entry, Skipped):
            outcome = "error" if entry.why.startswith("unreadable") else "rejected"
            run.note(path, None, outcome, entry.message)
        elif readers.holds_memories(path):
            files.taken.append(path)
        else:
            files.others += 1


def _report(run: Run, files: _Files, removed: Json, as_json: bool) -> None:
    counts = run.counts
    problems = sorted(run.problems, key=lambda problem: (problem["file"], problem["line"] or 0))
    for problem in problems:
        place = problem["file"] + (f", line {problem['line']}" if problem["line"] else "")
        warn(problem["reason"] if place in problem["reason"] else f"{place}: {problem['reason']}")
    for file in run.faulty:
        warn(f"{file} has bad lines, so none of its earlier notes was removed. Mend them first.")
    if run.ignored:
        warn(f"Ignored unknown fields: {', '.join(sorted(run.ignored))}.")
    if as_json:
        found = {"files": len(files.taken), "other_files": files.others}
        more = {"ignored": sorted(run.ignored), "problems": problems}
        print_json({"id": run.id, **counts, **removed, **found, **more})
    else:
        _summarise(run, files, removed)
    if counts["redacted"]:
        held = counted(counts["redacted"], "note")
        where = f"{files.taken[0]} is" if files.is_one else "The files are"
        warn(f"{held} held a secret, which was redacted. {where} unchanged. {TO_THE_VAULT}")


def _summarise(run: Run, files: _Files, removed: Json) -> None:
    counts = run.counts
    click.echo(
        f"Stored {counts['stored']:,}, already known {counts['duplicate']:,}, "
        f"kept out {counts['rejected']:,}, {counted(counts['error'], 'bad line')}"
        + ("." if files.is_one else f", from {counted(len(files.taken), 'file')}.")
    )
    if files.others:
        click.echo(
            f"Left out {counted(files.others, 'file')} of other sorts. "
            "To search documents, run: yantrik source add FOLDER"
        )
    if removed["removed"] or removed["removed_triples"]:
        gone = _amount(removed, "note", "notes")
        click.echo(f"Removed {gone} of lines that have changed or gone. Undo brings none back.")
    _name_kept(removed)
    click.echo(f"This is import {run.id}. To undo it: yantrik import --undo {run.id}")


def _undo(run_id: str | None, as_json: bool) -> None:
    result = memory("undo_import", LONG_WAIT, id=run_id)
    if as_json:
        print_json(result)
        return
    click.echo(f"Undid import {result['id']}: removed {_amount(result, 'memory', 'memories')}.")
    _name_kept(result)
    click.echo(_FOR_GOOD)


def _amount(removed: Json, one: str, many: str) -> str:
    triples = counted(removed["removed_triples"], "triple")
    return f"{counted(removed['removed'], one, many)} and {triples}"


def _name_kept(removed: Json) -> None:
    if removed["kept"]:
        click.echo("Kept, since you have confirmed, corrected or repeated it:")
    for kept in removed["kept"]:
        click.echo(plain(f"  {kept['id'][:8]}  {excerpt(kept['text'], 80)}"))


def _count_lines(file: Path) -> int | None:
    try:
        if not file.is_file():  # a pipe can be read only once
            return None
        with file.open("rb") as content:
            return sum(block.count(b"\n") for block in iter(lambda: content.read(1 << 20), b""))
    except OSError:
        return None  # reading it will say why
