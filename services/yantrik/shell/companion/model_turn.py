"""A turn with a model: it answers or calls tools, until it has answered."""

from collections.abc import Callable, Sequence

from yantrik.contracts.shell import Explanation
from yantrik.llm.errors import Cancelled, ModelError
from yantrik.llm.replies import Reply
from yantrik.shell.companion import context as contexts
from yantrik.shell.companion import prompts
from yantrik.shell.companion.context import Context
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.tools.box import Toolbox
from yantrik.surface.wire import Json

MAX_ROUNDS = 8
MAX_CALLS_A_ROUND = 20

_NO_TOOLS = "This model takes no tools, so it can only talk. `yantrik setup` tests another."
_CUT_OFF = "The model ran out of room or kept repeating itself, so this answer is cut short."


def answer(scene: Scene) -> str:
    context, toolbox = contexts.build(scene), Toolbox(scene)
    (messages, why), tools = begin(scene, prompts.for_the_person, context), toolbox.declarations
    said: list[str] = []
    for round_ in range(MAX_ROUNDS + 1):
        why |= {"messages": list(messages), "tools": [tool["function"]["name"] for tool in tools]}
        reply = ask(scene, messages, tools if round_ < MAX_ROUNDS else [], follows=bool(said))
        if text := reply.text.strip():
            said.append(text)
        if reply.tools_refused:
            scene.turn.notice(_NO_TOOLS)
            tools, why["tools"] = [], []
        if reply.calls and round_ == MAX_ROUNDS:
            scene.turn.notice(f"The model was stopped after {MAX_ROUNDS} rounds of tool calls.")
        elif reply.calls:
            messages += _run_calls(scene, toolbox, reply)
            continue
        elif not (said or round_ or reply.cut_off):
            raise ModelError(f"{scene.model.name} answered with nothing. Say it again.")
        break
    return "\n\n".join(said)


def begin(
    scene: Scene, prompt: Callable[[Scene, Context], list[Json]], context: Context
) -> tuple[list[Json], Explanation]:
    """Return the prompt, and the explanation that `why` will give."""
    messages = prompt(scene, context)
    scene.conversation.why = why = context.as_json() | {
        "model": scene.model.name,
        "host": scene.model.host,
        "budget": scene.budget,
        "earlier_exchanges": len(scene.earlier),
        "messages": messages,
    }
    return messages, why


def ask(
    scene: Scene,
    messages: list[Json],
    tools: Sequence[Json] = (),
    *,
    follows: bool = False,
    max_tokens: int | None = None,
) -> Reply:
    """Ask for one reply, and show its text as it comes."""
    lead: str | None = "\n\n" if follows else ""  # None once the text has begun

    def stream(piece: str) -> None:
        nonlocal lead
        if lead is None:
            scene.turn.emit("text", text=piece)
        elif piece.strip():
            scene.turn.emit("text", text=lead + piece.lstrip())
            lead = None

    reply = scene.model.complete(
        messages, tools=tools, on_text=stream, cancel=scene.turn.cancel, max_tokens=max_tokens
    )
    for notice in reply.notices:
        scene.turn.notice(notice)
    if reply.cut_off:  # such a reply has no calls, since its last may be incomplete
        scene.turn.notice(_CUT_OFF)
    return reply


def _run_calls(scene: Scene, toolbox: Toolbox, reply: Reply) -> list[Json]:
    calls, results = reply.calls[:MAX_CALLS_A_ROUND], []
    if len(calls) < len(reply.calls):
        scene.turn.notice(f"Only the first {len(calls)} of {len(reply.calls)} tool calls were run.")
    for call in calls:
        if scene.turn.cancel.is_set():
            raise Cancelled("Stopped.")
        results.append(toolbox.run(call))
    return reply.with_results(results)
