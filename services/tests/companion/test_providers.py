"""The client, against scripts of what particular servers send, demand and refuse."""

import json

import pytest

from tests.support.model import DONE, Endpoint, Response, calls, event, fails, raw, says
from yantrik.host.paths import locate
from yantrik.host.settings import LlmSettings
from yantrik.llm import trial
from yantrik.llm.client import Model
from yantrik.llm.errors import ModelError
from yantrik.llm.formats import function_tool, message, object_schema
from yantrik.llm.keys import Keys

ASKED = [message("user", "What time is it?")]
CLOCK = [function_tool("read_clock", "The time.", object_schema())]
CALL = {"id": "c1", "type": "function", "function": {"name": "read_clock", "arguments": "{}"}}
SIGNED = {"extra_content": {"google": {"thought_signature": "c2lnbg=="}}}
BLOCK = {"type": "reasoning.text", "index": 0}
SEALED = {"type": "reasoning.encrypted", "index": 0, "data": "abc"}


@pytest.fixture
def endpoint():
    with Endpoint() as served:
        yield served


def model_at(endpoint, **settings):
    return Model(LlmSettings(base_url=endpoint.url, model="m", **settings), Keys(locate()))


def streams(*deltas, finish="tool_calls"):
    return Response([*map(event, deltas), event({}, finish), DONE])


def thinks_it_away():
    return streams({"reasoning": "Let me see"}, finish="length")


@pytest.mark.parametrize(
    ("deltas", "sent_back"),
    [
        ([{"tool_calls": [CALL], "reasoning_content": None}], {}),
        ([{"tool_calls": [CALL | SIGNED]}], {"tool_calls": [CALL | SIGNED]}),
        ([{"tool_calls": [CALL]}, {"tool_calls": [SIGNED]}], {"tool_calls": [CALL | SIGNED]}),
        (
            [
                {"reasoning_content": "\ud83d"},
                {"reasoning_content": "\ude00", "tool_calls": [CALL]},
            ],
            {"reasoning_content": "😀"},
        ),
        (
            [
                {"reasoning_details": [BLOCK | {"text": "a", "signature": ""}]},
                {"reasoning_details": [BLOCK | {"text": "b"}]},
                {"reasoning_details": [BLOCK | {"signature": "s"}, SEALED, SEALED]},
                {"tool_calls": [CALL]},
            ],
            {"reasoning_details": [BLOCK | {"text": "ab", "signature": "s"}, SEALED, SEALED]},
        ),
    ],
)
def test_a_server_gets_back_its_own_reasoning_and_nothing_else(endpoint, deltas, sent_back):
    model = model_at(endpoint)
    endpoint.script(streams(*deltas))
    model.complete(ASKED + model.complete(ASKED, tools=CLOCK).with_results(["noon"]), tools=CLOCK)
    plain = {"role": "assistant", "content": "", "tool_calls": [CALL]}
    assert endpoint.requests[-1]["messages"][1] == plain | sent_back


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_reasoning_that_a_server_sends_and_then_refuses_is_left_out(endpoint, field):
    def strict(body):
        has_it = any(field in one for one in body["messages"])
        return fails(400, f"property '{field}' is unsupported with tools") if has_it else "Noon."

    model = model_at(endpoint)
    endpoint.script(streams({field: "hm", "tool_calls": [CALL]}), strict, strict)
    told = ASKED + model.complete(ASKED, tools=CLOCK).with_results(["noon"])
    reply = model.complete(told, tools=CLOCK)
    assert (reply.text, reply.tools_refused) == ("Noon.", False)


def test_earlier_answers_get_reasoning_if_the_server_demands_it(endpoint):
    endpoint.script(fails(400, "The `reasoning_content` in the thinking mode must be passed back"))
    reply = model_at(endpoint).complete(
        [*ASKED, message("assistant", "Noon."), *ASKED], tools=CLOCK
    )
    assert not reply.tools_refused
    assert [r["messages"][1].get("reasoning_content") for r in endpoint.requests] == [None, " "]


def test_thinking_is_turned_off_for_a_model_that_takes_tools_only_so(endpoint):
    refusal = fails(400, "Function tools with reasoning_effort are not supported for m")
    model = model_at(endpoint)
    endpoint.script(refusal, calls(("read_clock", {})))
    assert model.complete(ASKED, tools=CLOCK).calls
    model.complete(ASKED)
    assert [r.get("reasoning_effort") for r in endpoint.requests] == [None, "none", None]

    endpoint.script(refusal, refusal, refusal)
    assert model_at(endpoint).complete(ASKED, tools=CLOCK).tools_refused


def test_a_short_request_is_not_lost_to_thinking(endpoint):
    def learn(*replies):
        endpoint.requests.clear()
        endpoint.script_json(*replies)
        reply = model.complete(ASKED, schema=object_schema(), max_tokens=400)
        return reply, [(r.get("reasoning_effort"), r["max_tokens"]) for r in endpoint.requests]

    model = model_at(endpoint)
    reply, tried = learn(thinks_it_away(), "{}")
    assert (reply.text, tried) == ("{}", [(None, 400), ("none", 400)])
    reply, tried = learn(fails(400, "Unknown field"), thinks_it_away(), "{}")
    assert (reply.text, tried) == ("{}", [("none", 400), (None, 400), (None, 8400)])
    assert "thought until" in learn(thinks_it_away(), thinks_it_away())[0].notices[0]

    model = model_at(endpoint)
    endpoint.script(streams({"reasoning": "hm"}, {"content": "Noon."}, finish="stop"))
    model.complete(ASKED)
    assert learn("{}")[1] == [("none", 400)]


def test_a_prompt_that_ollama_cuts_is_named(endpoint):
    endpoint.loaded = [{"name": "other", "context_length": 99}]
    endpoint.loaded.append({"name": "m:latest", "context_length": 4096})
    from_ollama = Response([b'data: {"system_fingerprint": "fp_ollama"}\n\n', *says("Hi").parts])
    long = [message("user", "word " * 4000)]
    assert model_at(endpoint).complete(long).notices == []
    assert "/api/ps" not in endpoint.paths

    model = model_at(endpoint)
    endpoint.script(from_ollama, from_ollama)
    assert model.complete(ASKED).notices == []
    [notice] = model.complete(long).notices
    assert "4096 tokens" in notice
    assert "OLLAMA_CONTEXT_LENGTH=16384" in notice


@pytest.mark.parametrize(
    ("status", "code"),
    [(429, "insufficient_quota"), (200, "exceeded_current_quota_error"), (402, None)],
)
def test_an_empty_account_is_named_and_not_asked_again(endpoint, status, code):
    body = json.dumps({"error": {"message": "No more tool calls", "type": code}}).encode()
    endpoint.script(Response([body], status))
    with pytest.raises(ModelError, match=r"credit or quota is used up.*Add credit"):
        model_at(endpoint).complete(ASKED, tools=CLOCK)
    assert len(endpoint.requests) == 1


def test_a_limit_on_the_rate_that_speaks_of_a_quota_is_waited_out(endpoint):
    endpoint.script(fails(429, "You exceeded your current quota", retry_after=0), raw(DONE))
    assert model_at(endpoint).complete(ASKED).text == ""


CALLS, CHOOSES = calls(("read_clock", {})), ['{"tool": "read_clock", "arguments": {}}']


@pytest.mark.parametrize(
    ("settings", "replies", "choices", "outcome"),
    [
        ({}, [CALLS, "10:47"], [], (True, False, "")),
        ({}, [CALLS, "Noon"], [], (False, False, "did not use the result")),
        ({}, [CALLS, fails(400, "Bad history")], [], (False, False, "Bad history")),
        ({}, ["Noon", "10:47"], CHOOSES, (True, True, "")),
        ({"small": True}, ["10:47"], CHOOSES, (True, True, "")),
        ({"tools": False}, ["Noon", "10:47"], CHOOSES, (False, False, "did not call")),
    ],
)
def test_the_trial_is_a_whole_round(endpoint, settings, replies, choices, outcome):
    endpoint.script(*replies)
    endpoint.script_json(*choices)
    works, small, fault = trial.try_tools(model_at(endpoint, **settings))
    assert (works, small) == outcome[:2]
    assert outcome[2] in fault
    assert not works or "10:47" in endpoint.requests[-1]["messages"][-1]["content"]
