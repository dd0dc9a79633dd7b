"""models: list the installed models, and add more."""

import os
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path

import click

from yantrik.cli.tables import print_table
from yantrik.errors import YantrikError
from yantrik.host.paths import Paths, locate, model_cache
from yantrik.host.settings import DEFAULT_EMBEDDER, load
from yantrik.models import fetch, library
from yantrik.models.library import Model
from yantrik.surface.wire import Json
from yantrik.terminal.output import json_option, print_json, warn


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def models(ctx: click.Context, as_json: bool) -> None:
    """List the installed models, or add one."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_, as_json=as_json)


@models.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the installed models."""
    paths = locate()
    chosen, places = load(paths, own_file=not paths.system).memory, paths.model_folders()
    in_use = [library.find(name, places) for name in fetch.in_use(chosen)]
    found = [_describe(model) | {"in_use": model in in_use} for model in library.installed(places)]
    if as_json:
        print_json({"models": found})
    elif found:
        rows = [(m["kind"], "yes" if m["in_use"] else "", m["licence"], m["name"]) for m in found]
        print_table(["Kind", "In use", "Licence", "Name"], rows)
    else:
        warn(f"No models are installed. Run: yantrik models add {DEFAULT_EMBEDDER}")


@models.command()
@click.argument("source", metavar="NAME_OR_FOLDER")
@click.option(
    "--to", type=click.Path(file_okay=False, path_type=Path), help="Put it in this folder."
)
@json_option
def add(source: str, to: Path | None, as_json: bool) -> None:
    """Export a sentence-transformers model to int8 ONNX, and check it.

    The standard models need no torch, nor does a folder that already holds an export.
    """
    paths = locate()
    place = to or _default_place(paths)
    if Path(source).is_dir():
        model, how = _from_folder(Path(source).resolve(), place)
    elif known := library.find(source, [place]):
        model, how = known, "is already installed"
    else:
        model, how = _export(source if "/" in source else f"sentence-transformers/{source}", place)
    if as_json:
        print_json(_describe(model))
        return
    click.echo(f"{model.card.name} {how}.")
    if model.card.name not in fetch.in_use(load(paths).memory) and not to:
        config = paths.machine_config if paths.system else paths.own_config
        click.echo(
            f'To use it, set {model.card.kind} = "{model.card.name}" under [memory] in '
            f"{config}/yantrik.toml, and restart the memory service."
        )


def _default_place(paths: Paths) -> Path:
    if not paths.system:
        return model_cache()
    if os.geteuid() != 0:
        raise YantrikError("The services' models belong to root. Run this with sudo.")
    return paths.state / "models"


def _from_folder(folder: Path, place: Path) -> tuple[Model, str]:
    if (folder / library.CARD).exists():
        return library.copy(library.read(folder), place), "was copied"
    return _export(str(folder), place, name=folder.name)


def _export(source: str, place: Path, name: str | None = None) -> tuple[Model, str]:
    standard = next((one for one in fetch.STANDARD if one.endswith(f"/{name}")), source)
    if standard in fetch.STANDARD and standard != DEFAULT_EMBEDDER:
        return fetch.fetch(standard, place, Path(source) if name else None), "was installed"
    if all(map(find_spec, ("sentence_transformers", "torch", "onnx"))):
        from yantrik.models.export import export

        model, agreement = export(source, name or source, place)
        return model, f"was exported, and agrees with the original to {agreement:.3f}"
    if source == DEFAULT_EMBEDDER:
        return fetch.fetch(source, place), "was downloaded"
    raise YantrikError(
        "Exporting a model needs the `models` extra, which brings torch. In a clone of Yantrik, "
        "run: pip install '.[models]'. Or export on a machine that has it (--to DIR), and add the "
        "exported folder here."
    )


def _describe(model: Model) -> Json:
    return asdict(model.card) | {"folder": str(model.folder)}
