"""Whether a tool that was connected still is, for `connect` and `doctor`."""

from typing import NamedTuple

from yantrik.cli.connection import ask
from yantrik.connect import ledger, saved_files
from yantrik.connect.agents import AGENTS, AgentTool
from yantrik.connect.minds import token_works
from yantrik.connect.tools import TOOLS
from yantrik.errors import YantrikError
from yantrik.policy.editor import is_added
from yantrik.surface.client import Unavailable


class State(NamedTuple):
    works: bool
    problem: str = ""  # with the command that mends it


def state_of(name: str) -> State:
    try:
        held = ledger.read(name)
        if not saved_files.saved_token(name):
            return _broken(name, "its token is gone", "--new-token") if held.files else State(False)
        if not (mind := _mind_state(name)).works:
            return mind
        return _settings_state(AGENTS[name], held) if name in AGENTS else mind
    except (YantrikError, OSError) as error:
        return State(False, f"{name}: {error}")


def connections() -> str:
    """Describe the connected tools. Raise if one of them no longer works."""
    states = {name: state_of(name) for name in TOOLS}
    problems = [state.problem for state in states.values() if state.problem]
    if any(state.problem and not state.works for state in states.values()):
        raise YantrikError("\n".join(problems))
    working = ", ".join(name for name, state in states.items() if state.works)
    return "\n".join([working or "none; to connect a tool: yantrik connect", *problems])


def _mind_state(name: str) -> State:
    try:
        if token_works(name):
            return State(True)
        if is_added(ask("grants", "show_grants"), name):
            return _broken(name, "its saved token no longer works", "--new-token")
    except Unavailable:  # its hooks spool until the services are back
        return State(True)
    return _broken(name, "its mind was removed")


def _settings_state(tool: AgentTool, held: ledger.Ledger) -> State:
    if not tool.hooked():
        return _broken(tool.name, "its settings no longer have Yantrik's entries")
    # With a variable that is set only in another shell, these are not the files that it reads.
    if tool.files().keys() <= held.files.keys() and tool.connecting(held).preview(held):
        fix = f"To update them: yantrik connect {tool.name}"
        return State(True, f"{tool.name} has entries that are missing or out of date. {fix}")
    return State(True)


def _broken(name: str, cause: str, option: str = "") -> State:
    again = f"yantrik connect {name} {option}".strip()
    fixes = f"Run: {again}. To take it out: yantrik disconnect {name}"
    return State(False, f"{name} is not connected: {cause}. {fixes}")
