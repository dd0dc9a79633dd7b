"""doctor: look for what is wrong, and say how to mend it."""

import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import click

from yantrik.cli.connection import LONG_WAIT, ask, memory
from yantrik.cli.health import Finding, print_findings, service_health
from yantrik.cli.tool_states import connections
from yantrik.errors import Exit, YantrikError
from yantrik.host import persistence, repairs
from yantrik.host.files import read_edited
from yantrik.host.paths import Paths, locate
from yantrik.host.settings import Settings, find_person, load, unknown_variables
from yantrik.models import fetch, library
from yantrik.surface.client import Unavailable
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, json_option, minute, print_json

_LEAST_FREE_BYTES = 100 << 20
_RECOVERING = ("memory", "grants", "brain")  # the services that keep notes of damage


@click.command()
@click.option("--accept-loss", is_flag=True, help="After damage, go on without a backup.")
@click.option("--erase-damaged", is_flag=True, help="Overwrite the files that were set aside.")
@json_option
def doctor(accept_loss: bool, erase_damaged: bool, as_json: bool) -> None:
    """Check settings, models, disk and services, and name each fix."""
    if accept_loss:
        accepted = any(answer["accepted"] for answer in _ask_running("accept_loss"))
        click.echo("Going on with what is left." if accepted else "Nothing was lost.", err=True)
    if erase_damaged:
        erased = sum(answer["erased"] for answer in _ask_running("erase_damaged"))
        click.echo(f"Erased {counted(erased, 'damaged file')}.", err=True)
    findings = _examine(locate())
    ok = all(finding.ok for finding in findings)
    if as_json:
        print_json({"ok": ok, "checks": [finding.as_json() for finding in findings]})
    else:
        print_findings(findings)
    if not ok:
        sys.exit(Exit.FAILED)


def _examine(paths: Paths) -> list[Finding]:
    findings = [_check("settings", partial(_settings, paths))]
    if findings[0].ok:
        settings = load(paths, own_file=not paths.system)
        embedder = settings.memory.embedder
        findings.append(_check("embedder", partial(_model, paths, embedder, "embedder")))
        findings.append(_check("reranker", partial(_reranker, paths, settings)))
        findings.append(_check("languages", partial(_languages, paths, settings)))
    findings.append(_check("disk", partial(_disk, paths)))
    findings.append(_check("your files", partial(_own_files, paths)))
    services = [one if one.answers else _with_cause(paths, one) for one in service_health()]
    running = [one.name for one in services if one.answers and one.name in _RECOVERING]
    if "memory" in running:
        services += [_check("store", _store), _check("backups", _backups)]
    if "grants" in running:
        services.append(_check("connections", connections))
    if running:
        services.append(_check("repairs", partial(_repairs, running)))
    return findings + services


def _ask_running(action: str) -> list[Json]:
    """Run the action on the memory, and on each other running service that records damage."""
    answers = [memory(action, LONG_WAIT)]
    for service in _RECOVERING[1:]:
        with suppress(Unavailable):  # the findings that follow name it
            answers.append(ask(service, action))
    return answers


def _with_cause(paths: Paths, service: Finding) -> Finding:
    """Add the last error in the service's log, where `yantrik up` leaves why it did not start."""
    with suppress(OSError, IndexError):
        last = (paths.run / f"{service.name}.log").read_text(errors="replace").splitlines()[-1]
        if cause := last.partition(" ERROR ")[2]:
            return replace(service, summary=f"{service.summary}\nIt last said: {cause}")
    return service


def _check(name: str, look: Callable[[], str]) -> Finding:
    try:
        return Finding(name, True, look())
    except (YantrikError, OSError) as error:
        return Finding(name, False, str(error))


def _settings(paths: Paths) -> str:
    load(paths)
    find_person(paths, load(paths, own_file=not paths.system))
    if unknown := unknown_variables():
        return f"valid, but these are no settings and have no effect: {', '.join(unknown)}"
    return "valid"


def _model(paths: Paths, name: str, kind: library.Kind) -> str:
    model = library.need(name, kind, paths)
    if library.fingerprint(model.folder) != model.card.fingerprint:
        raise YantrikError(
            f"{model.folder} is damaged. Remove that folder, then run: yantrik models add {name}"
        )
    return model.card.name


def _reranker(paths: Paths, settings: Settings) -> str:
    name = settings.memory.reranker
    if not name:
        return "turned off"
    if library.find(name, paths.model_folders()) is None:
        return f"none; for better answers run: yantrik models add {name}"
    return _model(paths, name, "reranker")


def _languages(paths: Paths, settings: Settings) -> str:
    chosen = settings.memory
    names = [one for one in fetch.in_use(chosen) if one not in (chosen.embedder, chosen.reranker)]
    for name in names:
        if library.find(name, paths.model_folders()) is None:
            return f"only English is understood; for the others run: yantrik models add {name}"
        _model(paths, name, fetch.STANDARD[name].kind)
    return "the multilingual models are installed" if names else "turned off"


def _disk(paths: Paths) -> str:
    folder = next(folder for folder in (paths.state, *paths.state.parents) if folder.exists())
    if os.statvfs(folder).f_flag & os.ST_RDONLY:
        raise YantrikError(f"{folder} is read-only, as after a disk error. See: journalctl -k")
    free = shutil.disk_usage(folder).free
    if free < _LEAST_FREE_BYTES:
        raise YantrikError(f"Only {free >> 20} MiB is free for {paths.state}. Free some space.")
    return f"{free / (1 << 30):.1f} GiB free, {persistence.describe(paths.state).summary}"


def _own_files(paths: Paths) -> str:
    names = ("MACHINE.md", "blocklist.txt")
    found = [name for name in names if read_edited(paths.own_config / name)]
    return f"{' and '.join(found) or 'no MACHINE.md or blocklist.txt'} in {paths.own_config}"


def _store() -> str:
    found = memory("damage")
    if loss := found["loss"]:
        raise YantrikError("\n".join([loss["summary"], *_recovery_steps(total=loss["total"])]))
    if files := found["set_aside"]:
        return (
            f"sound; {counted(len(files), 'damaged file')} set aside, which no forget reaches. "
            "To erase: yantrik doctor --erase-damaged"
        )
    return "sound"


def _repairs(services: list[str]) -> str:
    """Describe the repairs. Raise only if something could not be recovered."""
    answers = {name: ask(name, "damage") for name in services}
    found = [repair for answer in answers.values() for repair in answer["repairs"]]
    lines = [repair["summary"] for repair in found]
    if found:
        lines.append(repairs.TO_ACCEPT)
    if aside := [path for n in services if n != "memory" for path in answers[n]["set_aside"]]:
        lines.append(f"Set aside: {', '.join(aside)}. To erase: yantrik doctor --erase-damaged")
    if any(repair["lost"] for repair in found):
        raise YantrikError("\n".join(lines))
    return "\n".join(lines) or "nothing to settle"


def _recovery_steps(*, total: bool) -> list[str]:
    rest = "start with an empty memory" if total else "keep what is left"
    ways = [f"To {rest}: yantrik doctor --accept-loss"]
    if latest := memory("check_backups", LONG_WAIT)["sound"]:
        when = minute(latest["at"])
        return [f"To go back to the backup of {when}: yantrik restore latest", *ways]
    return ["There is no sound backup here. If you keep one elsewhere: yantrik restore FILE", *ways]


def _backups() -> str:
    checked, count = memory("check_backups", LONG_WAIT), len(memory("list_backups")["backups"])
    sound = checked["sound"] and minute(checked["sound"]["at"])
    if checked["damaged"]:
        rest = f"The latest sound one is from {sound}" if sound else "None is sound"
        raise YantrikError(
            f"Damaged: {', '.join(checked['damaged'])}. {rest}. Make a new one: yantrik backup"
        )
    if not sound:
        return "none yet; make one with: yantrik backup"
    return f"{count}, the latest from {sound}, which reads whole"
