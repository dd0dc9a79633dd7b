"""What a command is for, by its program and its target or script."""

import re

from yantrik.contracts.memory.projects import Purpose
from yantrik.memory.text import commands

# Programs that run a named target, and what comes before that name.
_RUNNER = (
    r"(?:g?make|just|task|rake|mage|nox -s|tox -e|hatch run|pdm run|mise run|ninja|bazel|mix|lein"
    r"|(?:npm|pnpm|yarn|bun|deno|composer)(?: run(?:-script)?| task)?|cargo|go|zig|dotnet|swift"
    r"|stack|cabal|sbt|dune|flutter|dart|meson|mvnw?|gradlew?|docker(?:[ -]compose)?"
    r"|python \S*manage\.py|(?:bundle exec )?rails|php artisan)(?: -\S+(?: \d+)?| clean)* \S*?"
)
_SCRIPT = r"(?:(?:(?:ba)?sh|python|node) \S*?|[\w.-]*?)"
_NAMES: dict[Purpose, str] = {
    "test": r"tests?|specs?|e2e|nextest|verify",
    "lint": r"lint|check|clippy|vet|fmt|format|typecheck",
    "setup": r"install|ci|sync|setup|bootstrap|deps|restore|migrate|venv",
    "build": r"build|compile|package|assemble|all|dist",
    "run": r"run|start|dev|serve|server|runserver|up",
}
_PROGRAMS: dict[Purpose, str] = {
    "test": r"pytest|unittest|tox|nox|jest|vitest|mocha|ctest|phpunit|bats|prove|playwright test"
    r"|(?:bundle exec )?rspec|node --test",
    "lint": r"ruff|mypy|pyright|flake8|pylint|black|eslint|prettier|shellcheck|golangci-lint"
    r"|pre-commit run|tsc --noEmit",
    "setup": r"(?:uv )?pip install (?:-\S+ )*(?:-[er] |\.)\S*"
    r"|(?:uv|poetry|bundle) (?:sync|install)",
    "build": r"cmake|tsc|gcc|g\+\+|clang|javac|rustc|build|g?make(?: -\S+)*$|ninja$|compileall",
    "run": r"(?:python|node|ruby|php|deno run) [\w./-]+\.\w+|uvicorn|flask run|gunicorn",
}
_AS_A_MODULE = re.compile(r"python[\d.]* -m (?!pip\b)")
_ADDS_A_PACKAGE = re.compile(r"\S+ (?:install|add|i) (?:-\S+ )*[@\w]")
_PATTERNS = {
    purpose: re.compile(
        rf"(?:{_PROGRAMS[purpose]})(?![\w-])|(?:{_RUNNER}|{_SCRIPT})(?<![a-z])(?:{names})(?![a-z])"
    )
    for purpose, names in _NAMES.items()
}


def of(step: str) -> Purpose | None:
    """Return "test" for `uv run pytest -q`, `make test-unit` or `./scripts/run_tests.sh`."""
    job = commands.job(step)
    program, _, arguments = job.partition(" ")
    plain = f"{program.rpartition('/')[2]} {arguments}".strip()
    if _ADDS_A_PACKAGE.match(plain) or "⏎" in plain or plain.startswith(("git ", "install ")):
        return None
    found = next((purpose for purpose, pattern in _PATTERNS.items() if pattern.match(plain)), None)
    is_own_program = program.startswith("./") or _AS_A_MODULE.search(step)
    return found or ("run" if is_own_program and not job.startswith("pip") else None)
