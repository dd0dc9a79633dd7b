"""setup: pick an endpoint and a model, test them, and only then save them."""

from dataclasses import dataclass

import click

from yantrik.cli import vault_unlock
from yantrik.cli.connection import LONG_WAIT, ask, connect
from yantrik.cli.model_choice import overrides
from yantrik.cli.setup import local, questions, report
from yantrik.cli.setup.settings_file import save, without_local
from yantrik.errors import Exit
from yantrik.host import dumps
from yantrik.llm.address import LOCAL
from yantrik.surface import secret_limits
from yantrik.surface.client import RemoteError
from yantrik.surface.wire import Json, Refusal
from yantrik.terminal import secret_input
from yantrik.terminal.output import json_option, paint, warn

_NEEDS_AN_ADDRESS = (
    "Run: yantrik setup local. Or give an endpoint, as in: yantrik setup --url ollama --model NAME"
)
_IS_LOCAL = "The local model takes no such option. Choose it with: yantrik setup local [MODEL]"


@dataclass
class Candidate:
    llm: Json
    asks: bool
    key: str | None = None

    def probe(self, action: str) -> Json:
        """Run the action on the endpoint. At a terminal, ask once for a missing or wrong key."""
        try:
            return self._call(action)
        except RemoteError as error:
            if not self.asks or self.key or error.exit_code != Exit.DENIED:
                raise
            self.ask_for_key(error)
        return self._call(action)

    def ask_for_key(self, cause: RemoteError) -> None:
        warn(str(cause).partition(". ")[0] + ".")
        self.key = secret_limits.checked_value(secret_input.hidden("Its key (not shown): "))

    def _call(self, action: str) -> Json:
        with connect("shell", LONG_WAIT) as shell:
            return shell.act(action, llm=self.llm, key=self.key)


@click.group(invoke_without_command=True, subcommand_metavar="[local [MODEL]]")
@click.option("--url", "--base-url", metavar="ADDRESS", help="An endpoint, or: ollama, llama.cpp.")
@click.option("--model", metavar="NAME", help="Needed if the endpoint offers several.")
@click.option("--key-stdin", is_flag=True, help="Read its key, and keep that in the vault.")
@click.option("--share/--no-share", default=None, help="Let memories go to another machine.")
@click.option("--check", is_flag=True, help="Test the model that is set up, and change nothing.")
@click.option("--off", is_flag=True, help="Go back to having no model.")
@json_option
@click.pass_context
def setup(
    context: click.Context,
    url: str | None,
    model: str | None,
    key_stdin: bool,
    share: bool | None,
    check: bool,
    off: bool,
    as_json: bool,
) -> None:
    """Choose and test the companion's language model.

    At a terminal it asks for what you leave out. Nothing is saved unless the model answers.

    \b
      yantrik setup
      yantrik setup local
      yantrik setup --url ollama --model qwen3:8b
      yantrik setup --url https://HOST/v1 --model NAME --key-stdin --share < key.txt
    """
    dumps.forbid()
    if context.invoked_subcommand:
        if any(value is not None for value in (url, model, share)) or key_stdin or check or off:
            raise click.UsageError(_IS_LOCAL)
        context.default_map = {"local": {"as_json": as_json}}
        return
    if sum((check, off, bool(url or model or key_stdin or share is not None))) > 1:
        raise click.UsageError("--check and --off take no other options. Give one of them alone.")
    if off:
        ask("shell", "endpoint", llm={"base_url": ""})  # refuses a mind, and a broken settings file
        result: Json = {"model": None, "saved": _replace_model({"base_url": "", "model": ""})}
    elif check:
        vault_unlock.lend_model_key(overrides())
        result = Candidate(overrides() or {}, asks=False).probe("check_model")
    elif share is False and not (url or model or key_stdin):
        result = _stop_sharing()
    else:
        candidate = Candidate({}, asks=secret_input.typed() and not as_json)
        result = _choose(candidate, url, model, key_stdin, share)
    report.show(result, as_json)


setup.add_command(local.local)


def _replace_model(llm: Json) -> str:
    saved = save(without_local() | llm)
    ask("shell", "unload_model")
    return str(saved)


def _stop_sharing() -> Json:
    """Stop sharing memories without testing the endpoint, which may be down or locked."""
    now = ask("shell", "endpoint")
    if not now["model"]:
        raise click.UsageError(_NEEDS_AN_ADDRESS)
    if now["local"] and now["checked"]:
        raise Refusal("The model runs on this machine, so no memory leaves it. To drop it: --off")
    # A server that is down cannot say where it sends its requests, so every consent goes.
    saved = save({"share_with": now["shares_elsewhere"] if now["checked"] else []})
    return ask("shell", "endpoint") | {"saved": str(saved)}


def _choose(
    candidate: Candidate, url: str | None, model: str | None, key_stdin: bool, share: bool | None
) -> Json:
    keeps_endpoint = not url and (model or key_stdin or share is not None)
    now = ask("shell", "endpoint", llm=None if keeps_endpoint else {"base_url": ""})
    if now["model"]:
        candidate.llm, model = {"base_url": now["base_url"]}, model or now["model"]
    elif url or candidate.asks:
        url = (url or questions.address()).strip()
        candidate.llm = {"base_url": questions.USUAL.get(url.lower(), url)}
    else:
        raise click.UsageError(_NEEDS_AN_ADDRESS)
    if candidate.llm["base_url"].strip().lower() == LOCAL:
        if model or key_stdin or share is not None:
            raise click.UsageError(_IS_LOCAL)
        return local.set_up(None)
    if not now["model"] or model != now["model"]:
        candidate.llm["small"] = False  # the test decides it anew
    place = ask("shell", "endpoint", llm=candidate.llm | {"model": model or ""})
    if not place["model"]:
        raise click.UsageError(_NEEDS_AN_ADDRESS)
    candidate.llm |= _sharing(place, share, asks=candidate.asks)
    if key_stdin:
        candidate.key = secret_limits.checked_value(secret_input.value("the key")).strip()
    elif place["has_key"]:
        _fetch_key(candidate)
    candidate.llm["model"] = model or _pick(candidate)
    if place["local"]:  # a local server may still pass this model's requests on
        place = ask("shell", "endpoint", llm=candidate.llm)
        candidate.llm |= _sharing(place, share, asks=candidate.asks)
    click.echo(paint(f"Testing {candidate.llm['model']} at {place['host']}…", "dim"), err=True)
    return _save(candidate, candidate.probe("check_model"))


def _fetch_key(candidate: Candidate) -> None:
    """Fetch the endpoint's key from the vault, or ask for it if it is no longer there."""
    try:
        vault_unlock.lend_model_key(candidate.llm)
    except RemoteError as error:
        if not candidate.asks or error.exit_code == Exit.DENIED:
            raise
        candidate.ask_for_key(error)


def _sharing(place: Json, share: bool | None, *, asks: bool) -> Json:
    if place["local"]:
        return {}
    questions.warn_of_leaving(place)
    if share is None:
        share = questions.may_share(place) if asks else place["sees_memories"]
    return {"share_with": place["shares_elsewhere"] + ([place["destination"]] if share else [])}


def _pick(candidate: Candidate) -> str:
    try:
        offered: list[str] = candidate.probe("list_models")["models"]
    except RemoteError as error:
        if not candidate.asks or "no OpenAI-compatible API" not in str(error):
            raise
        offered = []  # some servers only chat
    if len(offered) == 1:
        return offered[0]
    if candidate.asks:
        return questions.model(offered)
    raise Refusal(f"Choose with --model. It offers: {', '.join(offered[:30]) or 'none yet'}.")


def _save(candidate: Candidate, tested: Json) -> Json:
    if candidate.key:
        name = f"llm/{tested['host']}"
        vault_unlock.make_ready()
        ask("vault", "store", name=name, value=candidate.key.strip(), replace=True)
        candidate.llm["keys"] = {tested["host"]: name}
        ask("shell", "fetch_key", llm=candidate.llm, again=True)
        tested["has_key"] = True
    return tested | {"saved": _replace_model(candidate.llm | {"small": tested["small"] or None})}
