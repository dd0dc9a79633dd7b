"""The `yantrik` command. Subcommands load on demand, so that each starts quickly."""

from importlib import import_module

import click

from yantrik import __version__
from yantrik.terminal.output import run

# Section, then command, then where it lives in this package.
SECTIONS = {
    "The companion": {
        "chat": "companion.chat:chat",
        "conversations": "companion.conversations:conversations",
        "setup": "setup.command:setup",
        "approve": "approve:approve",
    },
    "In a browser": {
        "console": "console:console",
        "demo": "console:demo",
    },
    "Remember and recall": {
        "remember": "remember:remember",
        "ask": "search:ask",
        "recall": "search:recall",
        "list": "memories:list_",
        "show": "memories:show",
        "briefing": "search:briefing",
        "relate": "graph:relate",
        "triples": "graph:triples",
    },
    "Keep it right": {
        "correct": "remember:correct",
        "history": "memories:history",
        "review": "review:review",
        "consolidate": "consolidate:consolidate",
        "confirm": "witness:confirm",
        "why": "witness:why",
        "verify": "witness:verify",
        "witness": "witness:witness",
    },
    "Notices": {
        "brain": "brain.group:brain",
        "remind": "brain.remind:remind",
    },
    "Agents": {
        "connect": "connect:connect",
        "disconnect": "connect:disconnect",
        "mind": "minds:mind",
        "grants": "grants:grants",
        "activity": "activity:activity",
        "fix": "fixes:fix",
        "patterns": "projects:patterns",
        "branch": "projects:branch",
    },
    "Privacy": {
        "classify": "privacy:classify",
        "forget": "forget:forget",
        "forgotten": "forget:forgotten",
        "purge": "purge:purge",
        "incognito": "privacy:incognito",
        "vault": "vault:vault",
        "audit": "privacy:audit",
    },
    "In and out": {
        "source": "sources:source",
        "import": "importing:import_",
        "export": "exchange:export",
        "backup": "backup.command:backup",
        "restore": "backup.command:restore",
        "mcp": "gateway:mcp",
    },
    "The machine": {
        "status": "health:status",
        "doctor": "doctor:doctor",
        "models": "models:models",
        "up": "supervisor:up",
        "down": "supervisor:down",
        "persistence": "persistence:persistence",
        "password": "password:password",
        "welcome": "welcome:welcome",
    },
}
_COMMANDS = {name: home for section in SECTIONS.values() for name, home in section.items()}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, _, name = _COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"yantrik.cli.{module}"), name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            close = get_close_matches(args[0], _COMMANDS, n=1)
            ctx.fail(f"No such command {args[0]!r}." + "".join(f" Try {c!r}." for c in close))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            rows = [(n.ljust(11), c.get_short_help_str(200)) for n, c in commands.items() if c]
            with formatter.section(title):
                formatter.write_dl(rows)


@click.group(
    "yantrik",
    cls=LazyGroup,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
@click.pass_context
def cli(ctx: click.Context) -> None:
    """One private, offline memory for every AI agent on this machine.

    With no command, it opens the companion.

    \b
      yantrik remember "The spare key is under the blue flowerpot"
      yantrik ask "where did I hide the extra key?"
    """
    if ctx.invoked_subcommand is None:
        from yantrik.cli.companion.terminal import converse

        if not converse(None):
            raise click.exceptions.NoArgsIsHelpError(ctx)


def main() -> None:
    run(cli)
