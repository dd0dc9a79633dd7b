"""A turn with a model: it answers or calls tools, until it has answered."""

from yantrik.llm.client import Cancelled, ModelError, Reply, ToolCall, message
from yantrik.shell.companion import context as contexts
from yantrik.shell.companion import prompts
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.tools.box import Toolbox, arguments_of
from yantrik.surface.wire import Json

MAX_ROUNDS = 8
MAX_CALLS_A_ROUND = 20

_NO_TOOLS = "This model takes no tools, so it can only talk. `yantrik setup` tests another."
_CUT_OFF = "The model ran out of room or kept repeating itself, so this answer is cut short."


def answer(scene: Scene) -> str:
    context, toolbox = contexts.build(scene), Toolbox(scene)
    messages, tools = prompts.for_the_person(scene, context), toolbox.declarations
    scene.conversation.why = why = context.as_json() | {
        "model": scene.model.name,
        "host": scene.model.host,
        "budget": scene.budget,
        "earlier_exchanges": len(scene.earlier),
    }
    said: list[str] = []
    for round_ in range(MAX_ROUNDS + 1):
        why |= {"messages": list(messages), "tools": [tool["function"]["name"] for tool in tools]}
        reply = _ask(scene, messages, tools if round_ < MAX_ROUNDS else [], follows=bool(said))
        said += filter(None, [reply.text.strip()])
        if reply.tools_refused:
            scene.turn.notice(_NO_TOOLS)
            tools, why["tools"] = [], []
        if reply.cut_off:  # so its last call may be half of one
            scene.turn.notice(_CUT_OFF + " It ran no further tool." * bool(reply.calls))
        elif reply.calls and round_ == MAX_ROUNDS:
            scene.turn.notice(f"The model was stopped after {MAX_ROUNDS} rounds of tool calls.")
        elif reply.calls:
            messages += _run_calls(scene, toolbox, reply)
            continue
        elif not said and not round_:
            raise ModelError(f"{scene.model.name} answered with nothing. Say it again.")
        break
    return "\n\n".join(said)


def _ask(scene: Scene, messages: list[Json], tools: list[Json], *, follows: bool) -> Reply:
    lead: str | None = "\n\n" if follows else ""

    def stream(piece: str) -> None:
        nonlocal lead
        if lead is None:
            scene.turn.tell("text", text=piece)
        elif piece.strip():
            scene.turn.tell("text", text=lead + piece.lstrip())
            lead = None

    return scene.model.complete(messages, tools=tools, on_text=stream, cancel=scene.turn.cancel)


def _run_calls(scene: Scene, toolbox: Toolbox, reply: Reply) -> list[Json]:
    calls, results = reply.calls[:MAX_CALLS_A_ROUND], []
    if len(calls) < len(reply.calls):
        scene.turn.notice(f"Only the first {len(calls)} of {len(reply.calls)} tool calls were run.")
    for call in calls:
        if scene.turn.cancel.is_set():
            raise Cancelled("Stopped.")
        results.append(message("tool", toolbox.run(call)) | {"tool_call_id": call.id})
    asked = {"tool_calls": list(map(_as_sent, calls))}
    return [message("assistant", reply.text) | asked, *results]


def _as_sent(call: ToolCall) -> Json:
    """A server that parses the history would refuse all of it for one broken call."""
    function = {"name": call.name, "arguments": call.arguments if arguments_of(call) else "{}"}
    return {"id": call.id, "type": "function", "function": function}
