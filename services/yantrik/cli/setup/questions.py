"""What `yantrik setup` asks at a terminal."""

import click

from yantrik.llm.address import LOCAL
from yantrik.surface.wire import Json
from yantrik.terminal.output import plain, warn

USUAL = {"ollama": "http://127.0.0.1:11434/v1", "llama.cpp": "http://127.0.0.1:8080/v1"}

_MODELS_LISTED = 30


def address() -> str:
    click.echo("Where does the model run?", err=True)
    click.echo("  1  Ollama, on this machine\n  2  llama.cpp, on this machine", err=True)
    click.echo("  3  Here, by Yantrik: download one that suits this machine", err=True)
    answer: str = click.prompt("A number, or any OpenAI-compatible address", default="1", err=True)
    return dict(zip("123", [*USUAL.values(), LOCAL], strict=True)).get(answer.strip(), answer)


def model(offered: list[str]) -> str:
    listed = {str(number): name for number, name in enumerate(offered[:_MODELS_LISTED], 1)}
    for number, name in listed.items():
        click.echo(f"{number:>3}  {plain(name)}", err=True)
    if more := len(offered) - len(listed):
        click.echo(f"     and {more} more", err=True)
    question = "Which model? A number, or a name" if listed else "The model's name"
    answer: str = click.prompt(question, err=True).strip()
    return listed.get(answer, answer)


def warn_of_leaving(place: Json) -> None:
    host = place["destination"]
    if host != place["host"]:
        warn(plain(f"{place['host']} passes the requests for {place['model']} on to {host}."))
    warn(
        f"{host} is not this machine. All that you say to the companion goes there.\n"
        "If you share memories, so do those that it recalls, MACHINE.md, notices, what it reads\n"
        "in your apps, and the pairs that it consolidates daily. No forget reaches them there."
    )
    if place["exposed"]:
        warn("The address is plain http, so all of it, and any key, travels unencrypted.")


def may_share(place: Json) -> bool:
    return click.confirm(f"Share memories with {place['destination']}?", err=True)
