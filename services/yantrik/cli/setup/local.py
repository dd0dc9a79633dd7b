"""setup local: get a GGUF model, test it in the engine, and only then save it."""

import shutil
import sys
from pathlib import Path

import click

from yantrik.cli.connection import LONG_WAIT, ask, connect
from yantrik.cli.setup import report, settings_file
from yantrik.errors import YantrikError
from yantrik.host.files import sole_use
from yantrik.host.paths import locate, model_cache
from yantrik.host.settings import load
from yantrik.llm.address import LOCAL
from yantrik.llm.local import engine, gguf, hub, room
from yantrik.surface.wire import Json
from yantrik.terminal.output import json_option, paint, print_result, warn

_TIGHT_RAM = 3e9


@click.command()
@click.argument("model", required=False)
@click.option("--remove", is_flag=True, help="Stop using it, and delete every downloaded model.")
@json_option
def local(model: str | None, remove: bool, as_json: bool) -> None:
    """Run a language model on this machine, in a sandbox.

    MODEL is a GGUF file, which is used where it is, or a name on the Hugging Face hub. Without it,
    one that suits this machine is downloaded. The model loads on demand, and unloads when idle.

    \b
      yantrik setup local
      yantrik setup local Qwen/Qwen3-8B-GGUF:Q4_K_M
      yantrik setup local /media/stick/model.gguf
    """
    if remove and model:
        raise click.UsageError("--remove takes no model. Give it alone.")
    ask("shell", "endpoint", llm={"base_url": ""})  # refuses a mind, and a broken settings file
    if remove:
        removed = _remove()
        message = f"No local model is set up. Deleted {room.gigabytes(removed['freed_bytes'])}."
        print_result(removed, as_json, message)
    else:
        report.show(set_up(model), as_json)


def set_up(model: str | None) -> Json:
    engine.find()
    ram = engine.total_ram()
    llm = settings_file.for_local(is_tight=ram < _TIGHT_RAM)
    path = _file_for(model or room.default_for(ram), ram)
    weights, name = gguf.inspect(path), gguf.name_of(path.name)[:200]
    needed = engine.ram_needed(weights, llm["context_characters"])
    room.check_ram(name, needed, ram, in_ram=weights.size * room.is_in_ram(path))
    llm |= {"base_url": LOCAL, "model": name, "file": str(weights.parts[0]), "small": True}
    _say(f"Loading and testing {name}…")
    with connect("shell", LONG_WAIT) as shell:
        tested = shell.act("check_model", llm=llm)
    return tested | {"file": llm["file"], "saved": str(settings_file.save(llm))}


def _downloads() -> Path:
    """A cache, which backup programs leave out. The image's persistence keeps it with the home."""
    return model_cache().with_name("gguf")


def _file_for(model: str, ram: int) -> Path:
    path, named = Path(model).expanduser().absolute(), hub.NAME.fullmatch(model)
    if path.is_file():
        return path
    if not named or named["repository"].endswith(".gguf"):
        raise YantrikError(
            f"There is no file {path}. Give a .gguf file, or a hub name such as Qwen/Qwen3-4B-GGUF."
        )
    repository, choice = named.groups()
    folder = _downloads() / repository
    try:
        files = hub.files_in(repository)
    except hub.Unreachable:
        if not (held := [str(file.relative_to(folder)) for file in folder.rglob("*.gguf")]):
            raise
        warn("The hub cannot be reached, so an earlier download is used.")
        return folder / hub.choose(repository, held, choice)[0]
    parts = [files[name] for name in hub.choose(repository, list(files), choice)]
    with sole_use(_downloads()):
        _download(parts, folder, ram)
    return folder / parts[0].name


def _download(parts: list[hub.Remote], folder: Path, ram: int) -> None:
    name, size = gguf.name_of(parts[0].name), sum(part.size for part in parts)
    left, in_ram = sum(hub.bytes_to_fetch(part, folder) for part in parts), room.is_in_ram(folder)
    room.check_ram(name, engine.ram_guessed(size), ram, in_ram=size * in_ram)
    room.check_disk(_downloads(), left)
    if in_ram:
        warn("The model is kept in RAM, and is lost at shutdown. See: yantrik persistence")
    if left:
        _say(f"Downloading {name} ({room.gigabytes(left)}) to {folder}")
    with click.progressbar(length=left, file=sys.stderr, hidden=not left) as bar:
        for part in parts:
            hub.download(part, folder, bar.update)


def _remove() -> Json:
    if load(locate(), variables=False).llm.base_url.strip().lower() == LOCAL:
        settings_file.save({"base_url": "", "model": ""} | settings_file.without_local())
    ask("shell", "unload_model")
    with sole_use(_downloads()):
        freed = sum(file.stat().st_size for file in _downloads().rglob("*") if file.is_file())
        for owner in filter(Path.is_dir, _downloads().iterdir()):
            shutil.rmtree(owner)
    return {"freed_bytes": freed}


def _say(text: str) -> None:
    click.echo(paint(text, "dim"), err=True)
