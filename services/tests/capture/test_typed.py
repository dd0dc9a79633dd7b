"""Only what the person typed is kept, and never what they marked private."""

import pytest

from tests.support.hooks import GRANTS, Claude, Gemini, Kimi
from tests.support.machine import texts
from yantrik.hooks.turns import typed, typed_in_summary

SAID = "We deploy Heron from the release branch"
OTHER = "The quillfeather merger closes in the spring"
FILE = f"\n--- Content from referenced files ---\nContent from @plan.md:\n{OTHER}"
SENDER = f'\n```json\n{{\n  "label": "{OTHER}"\n}}\n```\n\n'
HEARTBEAT = (
    "Read HEARTBEAT.md if it exists (workspace context). If nothing needs attention, reply "
    "HEARTBEAT_OK.\nCurrent time: Friday, April 10th, 2026 - 4:15 PM"
)
WRAPPED = [
    f"{SAID} <private>{OTHER}</private>",
    f"<PRIVATE >{OTHER}\n\n{OTHER}</ Private>\n{SAID}",
    f"{SAID}<private>{OTHER}",
    f"{SAID} <private>a <private>b</private> {OTHER}</private>",
    f'<private why="x">{OTHER * 400}</private> {SAID}',
    f"<privat>{OTHER}</private> {SAID}",
    f"We deploy Heron <private>`{OTHER}`</private> from the release branch",
    f"{SAID}{FILE}\n--- End of content ---\n{OTHER}\n--- End of content ---",
    f"{SAID}{FILE}",
    f"{SAID}\n=== Attached file: plan.md ===\n{OTHER}",
    f"<ide_opened_file>{OTHER}</ide_opened_file>{SAID}",
    f"<ide_selection>{OTHER * 400} ``` <div></ide_selection> {SAID}",
    f"{SAID} <system-reminder>{OTHER}</system-reminder>",
    f"{SAID}\n<system-reminder>\n{OTHER}",
    f"<hook_context>&lt;yantrik-briefing&gt;{OTHER}</hook_context>\n\n{SAID}",
    f"<hook_context>--- Project context ---\n```\n{OTHER}</hook_context>\n\n{SAID}",
    f'<novelty from="x">\n<id>7</id>{OTHER}\n</novelty>\n<cursor-at line="3"/>\n{SAID}',
    f"<context>{OTHER}</context>\n<user_query>\n{SAID}\n</user_query>",
    f"# Context from my IDE setup:\n\n## Open tabs:\n{OTHER}\n\n## My request for Codex:\n{SAID}",
    f"Sender (untrusted metadata):{SENDER}[Mon 2026-03-23 18:11 GMT+8] {SAID}\n[message_id: 68c]",
    f"System: [2026-03-24 11:34:17 UTC] {OTHER}\n\nSender: ⟦openclaw:ctx⟧{SENDER}{SAID}",
    f"[media attached: a.ogg]\n{OTHER}\nSender (untrusted metadata):{SENDER}{SAID}",
    f"{SAID}{FILE}\n## My request for Codex:\n{OTHER}",
    f"{SAID}\n\n[Bootstrap truncation warning]\n{OTHER}",
]
NOT_TYPED = [
    f"<private>{OTHER}</private>",
    f"[SYSTEM NOTIFICATION - NOT USER INPUT]\n{OTHER}\n\n{OTHER}",
    f"[MESSAGE FROM NON-USER SOURCE] {OTHER}",
    f"[cron:720b nightly] {OTHER}",
    f"[Sun 2026-02-22 21:08 CST] [Subagent Context] {OTHER}",
    f"<task-notification>\n<summary>{OTHER}</summary>\n</task-notification>",
    "<command-name>/clear</command-name><command-args></command-args>",
    f"Stop hook feedback:\n{OTHER}",
    f"Implement the following plan:\n\n# Plan\n{OTHER}",
    f"A previous agent produced the plan below to accomplish the user's task.\n\n{OTHER}",
    HEARTBEAT,
    "HEARTBEAT_OK",
    f"HEARTBEAT_OK - {OTHER}",
    f"{OTHER}. HEARTBEAT_OK",
    f"{OTHER}.\nIf there is nothing to store, reply with NO_REPLY.",
]
TYPED = [
    "We wrap each card in a <div> and return List<T>, never Map<String, List<Integer>>",
    "<div> is banned here, and so is <span>a span with many words</span>",
    "<my-button>Save</my-button> is our only button, and <user_id> is a UUID",
    "<user_id> is always a UUID",
    "Our cards look like this:\n<div class='card'>\n<p>Some words in here</p>\n</div>",
    "We pin it so:\n```xml\n<dependency>\n<version>1.2</version>\n</dependency>\n```",
    "We set <version>1.2</version> in the pom, and a < b > c holds",
    "Keys are a PKey<Private>, given as ssh -i <private key> or <private-key>",
    "Secrets go in `<private>` tags, and `<system-reminder>` is ignored",
    "[WIP] We use pnpm\n[ ] and Node 22\n[the system docs](https://example.invalid)\n[tool.ruff]",
    "HEARTBEAT_OK is what our probe prints, and the API must respond with STATUS_OK",
    "Our rules\n---\nAlways use tabs\n--- a/x.py\n+++ b/x.py",
]


@pytest.mark.parametrize(
    ("turn", "words"),
    [*((t, SAID) for t in WRAPPED), *((t, "") for t in NOT_TYPED), *((t, t) for t in TYPED)],
    ids=lambda text: text[-40:],
)
def test_a_turn_is_cut_down_to_the_persons_words(turn, words):
    assert typed(turn) == words
    assert typed(turn.replace("\n", "\r\n")) == words


def test_a_notice_in_a_summary_hides_no_later_turn():
    notices = [HEARTBEAT, f"[cron:1 x] {OTHER}", f"[SYSTEM NOTIFICATION]\n\n{OTHER}\n{OTHER}\n"]
    for notice in (*notices, f"<private>\n{OTHER}</private>", f"{FILE}\n--- End of content ---"):
        assert typed_in_summary(f"One.\n{notice}\nTwo.").split() == ["One.", "Two."]


@pytest.mark.parametrize("running", [True, False])
def test_no_file_gets_more_than_was_typed(shared, project, running):
    shared.memory.store("Mergers such as quill ones close in the spring")
    tools = [sort(shared, project) for sort in (Claude, Gemini, Kimi)]
    if not running:
        shared.halt("memory")
    for tool, turn in zip(tools * 2, [*WRAPPED[4::3][:4], *NOT_TYPED[:2]], strict=True):
        assert "quill ones" not in tool.prompt(turn)
    tools[0].report(f"./note '<private>{OTHER}</private>'", 1, f"error: <private>{OTHER}</private>")
    assert shared.files_holding(SAID)
    assert shared.files_holding("quillfeather") == []
    if not running:
        shared.launch("memory")
    raw = {"key": "k", "kind": "prompt", "at": 4e9, "project": str(project), "text": NOT_TYPED[2]}
    assert shared.mind("claude", *GRANTS).capture(events=[raw])["recorded"] == 0
    assert texts(shared.memory.activity(kind="prompt")["events"]) == [SAID]
    assert "quill ones" in tools[0].prompt(OTHER)
