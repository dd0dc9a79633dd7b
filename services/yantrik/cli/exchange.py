"""export."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from yantrik.cli.connection import memory
from yantrik.host.outputs import private_output, starts_with
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, json_option, print_json, print_result


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True), default="-")
@json_option
def export(file: str, as_json: bool) -> None:
    """Write everything as JSONL, to FILE or standard output."""
    if file == "-" and as_json:
        print_json({"records": list(_records()), "next": None})
    elif file == "-":
        sys.stdout.buffer.writelines(_lines(_records()))
    else:
        written = -1  # the header is no record
        with private_output(Path(file), "an export", _is_an_export) as output:
            for line in _lines(_records()):
                output.write(line)
                written += 1
        said = f"Wrote {counted(written, 'record')} to {file}. Forgetting cannot reach it."
        print_result({"file": file, "exported": written}, as_json, said)


def _is_an_export(path: Path) -> bool:
    return starts_with(path, b'{"record": "header"')


def _records() -> Iterator[Json]:
    after: int | None = 0
    while after is not None:
        page = memory("export_records", after=after)
        yield from page["records"]
        after = page["next"]


def _lines(records: Iterable[Json]) -> Iterator[bytes]:
    return (json.dumps(record, ensure_ascii=False).encode() + b"\n" for record in records)
