"""Showing what went into a turn."""

from itertools import groupby

import click

from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, paint, plain


def print_why(why: Json, whole_hint: str) -> None:
    if why["model"] is None:
        click.echo("No model was asked, so nothing was sent anywhere.")
    else:
        click.echo(plain(_heading(why)))
    if notes := why.get("machine_notes"):
        click.echo(paint("\nMACHINE.md", bold=True))
        click.echo(plain(_indented(notes)))
    for section, items in groupby(why["items"], key=lambda item: item["section"]):
        click.echo(paint(f"\n{section}", bold=True))
        for item in items:
            click.echo(f"  {plain(item['line'])}\n    {paint(item['why'], 'dim')}")
    if why["model"] is None:
        return
    if results := [message for message in why["messages"] if message["role"] == "tool"]:
        click.echo(paint("\nWhat tools told it", bold=True))
        click.echo(plain(_indented("\n".join(message["content"] for message in results))))
    click.echo(paint(f"\nEvery word of the prompt: {whole_hint}", "dim"))


def print_prompt(why: Json) -> None:
    if why["model"] is None:
        print_why(why, "")
        return
    for message in why["messages"]:
        calls = (call["function"] for call in message.get("tool_calls", ()))
        said = [message["content"], *(f"{call['name']}({call['arguments']})" for call in calls)]
        click.echo(paint(message["role"], bold=True))
        click.echo(plain(_indented("\n".join(filter(None, said)))))
    click.echo(f"{paint('tools', bold=True)}\n  {', '.join(why['tools']) or 'none'}")


def _heading(why: Json) -> str:
    left_out = f" {counted(why['left_out'], 'more item')} did not fit." if why["left_out"] else ""
    return (
        f"{why['model']} at {why['host']} got your message, "
        f"{counted(why['earlier_exchanges'], 'earlier exchange')}, "
        f"{counted(len(why['tools']), 'tool')}, and {why['characters']:,} of at most "
        f"{why['budget']:,} characters of context.{left_out}"
    )


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.splitlines())
