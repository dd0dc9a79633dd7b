"""Adding and refreshing sources. The shell does that, as the memory cannot open their files."""

from pathlib import Path

from pydantic import Field

from yantrik.contracts.memory.sources import ShownSource, Sources
from yantrik.contracts.shell import AddedSources, Folder, Following, Readings
from yantrik.shell.parts import Call
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import Label
from yantrik.surface.client import Client
from yantrik.surface.wire import NotFound, Refusal

_PAGE = 200


class Place(Arguments):
    path: str = Field("~", max_length=4096, description="Absolute, or from the home folder")
    offset: int = Field(0, ge=0, le=1 << 30)


class NewSource(Arguments):
    path: str | None = Field(None, max_length=4096, description="A file, a folder or a zip")
    agent: Label | None = Field(None, description="In place of a path: this agent's sessions")
    shared: bool | None = Field(None, description="Whether minds may see it")
    in_project: bool = Field(False, description="File it under the repository that it lies in")
    sensitivity: Label | None = Field(None, description="Its text's least class")


class OneSource(Arguments):
    source: Label = Field(description="Its whole id")


@action(Grade.SAFE)
def list_folder(call: Call, args: Place) -> Folder:
    """The names in a folder that could be added as sources. Hidden ones are left out."""
    from yantrik.sources import choosing  # here, as a shell with no sources needs no readers

    return choosing.folder(call.parts.paths, args.path, args.offset, _PAGE)


@action(Grade.SENSITIVE)
def add_source(call: Call, args: NewSource) -> AddedSources:
    """Check a path, add it as a source, and start to read it. Hidden files are refused."""
    from yantrik.sources import choosing

    if bool(args.path) == bool(args.agent):
        raise Refusal("Give a file, a folder or a zip; or an agent.")
    paths = call.parts.paths
    chosen = (
        choosing.homes_of(args.agent)
        if args.agent
        else (str(choosing.picked(paths, args.path or "")),)
    )
    if chosen == ("/",):
        raise Refusal("The whole machine cannot be a source. Choose a folder in it.")
    for path in chosen:
        choosing.check(paths, path, args.agent)
    given = args.model_dump(include={"agent", "shared", "sensitivity"})
    with call.client("memory") as memory:
        given |= _project_of(memory, Path(chosen[0])) if args.in_project else {}
        added = [memory.act_typed(ShownSource, "add_source", path=one, **given) for one in chosen]
    for source in added:
        call.parts.follower.ask_for(source["id"])
    return {"sources": added}


@action(Grade.STANDARD)
def refresh_source(call: Call, args: OneSource) -> Readings:
    """Start to read a source's changes now, and retry its files that failed."""
    with call.client("memory") as memory:
        listed = memory.act_typed(Sources, "list_sources")["sources"]
    if (source := next((one for one in listed if one["id"] == args.source), None)) is None:
        raise NotFound("No source has that id. See them with: yantrik source list")
    if not source["followed"]:
        raise Refusal("That source's files are not being read. To read them, add it again.")
    call.parts.follower.ask_for(args.source)
    return _readings(call)


@action(Grade.SAFE)
def source_readings(call: Call, args: Arguments) -> Readings:
    """How far the reading of each source has come, and what stopped it."""
    return _readings(call)


@action(Grade.SAFE)
def follow_sources(call: Call, args: Arguments) -> Following:
    """Look at the sources' files now. The shell does so by itself every 15 seconds."""
    call.parts.follower.wake()
    return {"troubles": call.parts.follower.troubles()}


def _readings(call: Call) -> Readings:
    return {"readings": call.parts.follower.readings(), "home": str(Path.home().resolve())}


def _project_of(memory: Client, path: Path) -> dict[str, object]:
    from yantrik.hooks import repository

    folder = str(path if path.is_dir() else path.parent)
    return repository.arguments(lambda name, args: memory.act(name, **args), folder, "add_source")
