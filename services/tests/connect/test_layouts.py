"""Generated settings files come back byte for byte. These skip the mind, to try many layouts."""

import json
import random
import tomllib

import pytest

from tests.support.machine import BIN
from yantrik.connect.agents import AGENTS
from yantrik.connect.ledger import Ledger

LAYOUTS = 60
WORDS = ["plain", "größer", "a // b", "/* c */", '"}],', "[x]", "# y", "\\"]


def json_file(rng, ends=("",)):
    gaps = rng.choice([[""], ["", " "], ["\n  ", "\n\t", " ", "\n\n"]])
    remarks = rng.choice([[], [" // a, }\n", '/* " */', "/*\n*/ "]])

    def gap():
        return rng.choice(gaps + remarks)

    def written(value):
        if isinstance(value, dict):
            parts = [f"{json.dumps(k)}{gap()}:{gap()}{written(v)}" for k, v in value.items()]
        elif isinstance(value, list):
            parts = [written(inner) for inner in value]
        else:
            return json.dumps(value, ensure_ascii=False)
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        inside = ",".join(gap() + part + gap() for part in parts)
        return opening + (inside and inside + rng.choice(ends)) + gap() + closing

    def some(**choices):
        return dict(rng.sample(list(choices.items()), rng.randint(0, len(choices))))

    def groups():
        return [{"hooks": [{"command": rng.choice(WORDS)}]} for _ in range(rng.randint(0, 2))]

    hooks = some(
        SessionStart=groups(), stop=groups(), AfterTool=groups(), Other=groups(), enabled=True
    )
    content = some(hooks=hooks, mcpServers=some(docs={"command": "d"}), theme=rng.choice(WORDS))
    return gap() + written(content) + gap()


def jsonc_file(rng):
    return json_file(rng, ends=("", ","))


def toml_file(rng):
    word = json.dumps(rng.choice(WORDS))
    hook = f'{{event = "Stop", command = {word}}}'
    hooks = ["", "hooks = []", "hooks = [ ] # none", "hooks = [\n]", f"hooks=[{hook}]"]
    hooks += [f"hooks = [\n  {hook},\n]", f"hooks = [ # mine\n\t{hook} # last\n]"]
    hooks += [f"hooks = [ {hook} , ]", "hooks = [\n  # none\n]"]
    hooks += [f'[[hooks]]\nevent = "Stop"\ncommand = {word}', "  [[ hooks ]] # mine\n  a = 1"] * 3
    servers = ["", "mcp_servers = {}", "mcp_servers = { }", "mcp_servers.a.command = 'a'"]
    servers += ["mcp_servers = { a = { command = 'a' } } # mine", "mcp_servers={a.command='a'}"]
    servers += ["[mcp_servers]", "[mcp_servers]\na = {command = 'a'}", '["mcp_servers".a]\nb = 1']
    others = [f"model = {word}", "# [mcp_servers.yantrik]", 'text = """\n[[hooks]]\n# no\n"""']
    others += ["grid = [\n[1],\n[2],\n]", "[tui]\nbell = true # loud", "[z]\n\n# The end."]
    parts = [rng.choice(hooks), rng.choice(servers), *rng.sample(others, rng.randint(0, 4))]
    rng.shuffle(parts)
    parts.sort(key=lambda part: part.lstrip().startswith("["))
    text = "".join(part + rng.choice(["\n", "\n\n", "  \n"]) for part in parts if part)
    return text.rstrip("\n") if rng.random() < 0.3 else text


@pytest.mark.parametrize(
    ("agent", "name", "generate"),
    [
        (AGENTS["gemini"], ".gemini/settings.json", json_file),
        (AGENTS["cursor"], ".cursor/hooks.json", jsonc_file),
        (AGENTS["cursor"], ".cursor/mcp.json", jsonc_file),
        (AGENTS["codex"], "config.toml", toml_file),
        (AGENTS["kimi"], "config.toml", toml_file),
    ],
    ids=["gemini", "cursor hooks", "cursor servers", "codex", "kimi"],
)
def test_any_layout_comes_back_byte_for_byte(tmp_path, monkeypatch, agent, name, generate):
    for variable in ("HOME", "YANTRIK_HOME", "GEMINI_CLI_HOME", "CODEX_HOME", "KIMI_CODE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setattr("sys.argv", [str(BIN / "yantrik")])
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    (path := tmp_path / name).parent.mkdir(exist_ok=True)
    for seed in range(LAYOUTS):
        rng, ledger = random.Random(seed), Ledger()
        before = generate(rng).replace("\n", rng.choice(["\n", "\r\n"]))
        path.write_bytes(before.encode())

        agent.connecting(ledger).apply(ledger)
        connected = path.read_bytes().decode()
        assert "yantrik-hook" in connected or '"--as"' in connected
        if generate is toml_file:
            assert tomllib.loads(before).keys() <= tomllib.loads(connected).keys()
        assert agent.connecting(ledger).preview(ledger) == [], seed
        agent.disconnecting(ledger).apply(ledger)
        assert path.read_bytes().decode() == before, seed
