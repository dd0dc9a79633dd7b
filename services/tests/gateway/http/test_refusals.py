"""Bad input, missing grants, and services that are down."""

import json

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.http_api import DOCUMENT, Api
from tests.support.machine import ALL_GRANTS, eventually
from yantrik.gateway.http import ENDPOINTS
from yantrik.gateway.http.endpoints import Body

NO_ID = "0123456789abcdef"
TEXT = "The gannet audit is on 12 March"


def requests(space, rid, conflict, session, text):
    """A sound request to every route, aimed at one memory."""
    said = {"namespace": space}
    return {
        "health": ("GET", "/health", {}),
        "personality": ("GET", "/personality", {}),
        "pack_context": ("GET", "/pack-context", {}),
        "recall": ("POST", "/recall", {"query": "audit", "include_superseded": True}),
        "digest": ("GET", "/session/digest", {}),
        "stats": ("GET", "/stats", {}),
        "think": ("POST", "/think", {}),
        "conflicts": ("GET", "/conflicts", {}),
        "resolve": ("POST", f"/conflicts/{conflict}/resolve", {"strategy": "x", "winner_rid": rid}),
        "remember": ("POST", "/remember", said | {"text": text}),
        "end_session": ("POST", "/session/end", said | {"summary": text}),
        "open_session": ("POST", "/sessions", said),
        "close_session": ("DELETE", f"/sessions/{session}", {"summary": text}),
        "relate": ("POST", "/relate", said | {"src": text, "rel_type": "is", "dst": "due"}),
        "correct": ("POST", "/correct", {"rid": rid, "reason": "", "new_importance": 1}),
        "forget": ("POST", "/forget", {"rid": rid}),
    }


def answers(api, asked):
    """What each route says, less what differs at every call and what only repeats the request."""
    assert set(asked) == {endpoint.name for endpoint in ENDPOINTS}
    said = {}
    for name, (method, path, body) in asked.items():
        response = api.send(method, path, json=body)
        noise = {"duration_ms", "session_id", *body}
        said[name] = (
            response.status_code,
            {k: v for k, v in response.json().items() if k not in noise},
        )
    return said


@pytest.mark.parametrize("grants", [(), ALL_GRANTS], ids=["no grants", "another namespace"])
def test_a_mind_learns_nothing_of_what_it_may_not_see_on_any_route(api, connect, space, grants):
    outsider = connect(*grants, namespaces=[f"{space}-other" if grants else space])
    session = api.post("/sessions", namespace=space)["session_id"]
    text = f"The release of {space} is on 12 March"
    before = answers(outsider, requests(space, NO_ID, NO_ID, session, text))
    rid = api.store(text, namespace=space, importance=0.9)
    api.store(text.replace("12 March", "13 March"), namespace=space)
    (conflict,) = eventually(lambda: api.get("/conflicts")["conflicts"])
    aimed = requests(space, rid, conflict["conflict_id"], session, text)
    assert answers(outsider, aimed) == before
    owners = answers(api, aimed)
    assert {status for status, _ in owners.values()} == {200}
    same = {name for name in owners if owners[name] == before[name]}
    assert same == {"health", "personality", "pack_context", "open_session"}


def test_every_route_but_health_needs_a_token(served):
    stranger = Api(served.http_port, None)
    statuses = {
        n: s for n, (s, _) in answers(stranger, requests("a", NO_ID, NO_ID, "s", "t")).items()
    }
    assert statuses == dict.fromkeys(statuses, 401) | {"health": 200}
    assert stranger.http.get("/openapi.json").status_code == 401
    stranger.http.close()


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/remember", b"", "'text' is missing"),
        ("/remember", b"text=hello", "not valid JSON"),
        ("/remember", b'{"text": "\xff"}', "not valid JSON"),
        ("/remember", b'["text"]', "not a JSON object"),
        ("/remember", b"[" * 200_000, "nested too deeply"),
        ("/remember", b'{"text": 5}', "'text'"),
        ("/remember", b'{"text": " "}', "empty"),
        ("/remember", b'{"text": "a b", "importance": 7}', "'importance'"),
        ("/remember", b'{"text": "a b", "importance": NaN}', "'importance'"),
        ("/remember", b'{"text": "a b", "metadata": {"a": "%s"}}' % (b"x " * 3000), "4 KiB"),
        ("/recall", b'{"query": "a", "top_k": 0}', "'top_k'"),
        ("/recall", b'{"query": "a", "time_window": [1]}', "'time_window'"),
        ("/recall", b'{"query": "a", "time_window": [1700000000, 1]}', "Swap them"),
        ("/relate", b'{"entity": "a", "target": "b"}', "'relationship' is missing"),
        ("/forget", b'{"rid": ""}', "'rid'"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_is_a_400_that_names_the_cause(api, path, body, cause):
    assert cause in api.call("POST", path, 400, content=body)["error"]


def test_a_bad_parameter_path_or_method_is_an_error_of_the_same_shape(api):
    assert "'limit'" in api.get("/conflicts", 400, limit="many")["error"]
    for path, status in (("/v1/nothing", 404), ("/v1/stats/", 404), ("/v1/remember", 405)):
        response = api.http.get(path)
        assert (response.status_code, list(response.json())) == (status, ["error"])


def test_a_bom_nulls_unknown_fields_and_half_an_emoji_are_let_through(api, space):
    body = {"text": "Tern is in Go \ud83d", "namespace": space, "domain": None, "shard": 3}
    api.call("POST", "/remember", content=b"\xef\xbb\xbf" + json.dumps(body).encode())
    assert api.found("tern", query_embedding=[1, 2], namespace=None) == ["Tern is in Go"]


def test_no_metadata_can_break_a_later_recall(api, space):
    api.store("Tern is in Go", namespace=space, metadata={"yantrikdb.valence": "high"})
    for depth in (30, 300, 900, 1900):
        nested = "[" * depth + "]" * depth
        body = json.dumps({"text": f"Level {depth}", "namespace": space, "metadata": {"a": "X"}})
        body = body.replace('"X"', nested)
        assert api.send("POST", "/remember", content=body).status_code in (200, 400)
    assert api.post("/recall", query="tern")["results"][0]["valence"] == 0


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=12),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


@settings(
    derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
@given(st.data())
def test_no_value_in_any_field_causes_a_fault(api, space, data):
    endpoint = data.draw(st.sampled_from([e for e in ENDPOINTS if e.arguments.model_fields]))
    method, path, body = requests(space, NO_ID, NO_ID, f"{NO_ID}-", "Tern is in Go")[endpoint.name]
    field, value = (
        data.draw(st.sampled_from(list(endpoint.arguments.model_fields))),
        data.draw(ANY_JSON),
    )
    if issubclass(endpoint.arguments, Body):
        response = api.send(method, path, content=json.dumps(body | {field: value}))
    else:
        response = api.send(method, path, params={field: json.dumps(value)})
    assert response.status_code < 500, response.text


def test_the_openapi_document_is_published_and_takes_the_requests_that_work(api, space):
    assert (
        api.http.get("/openapi.json").json() == api.http.get("/v1/openapi.json").json() == DOCUMENT
    )
    for schema in DOCUMENT["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)
    new_memory = jsonschema.Draft202012Validator(DOCUMENT["components"]["schemas"]["NewMemory"])
    for change in (
        {},
        {"domain": None},
        {"shard": 3},
        {"importance": 2},
        {"text": None},
        {"domain": 1},
    ):
        body = {"text": "Tern is in Go", "namespace": space} | change
        assert new_memory.is_valid(body) == api.send("POST", "/remember", json=body).is_success


def test_incognito_and_a_stopped_service_are_errors_and_never_503(shared):
    shared.launch("gateway")
    api = Api(shared.http_port, shared.token("agent", *ALL_GRANTS))
    api.store(TEXT)
    shared.run("incognito", "on")
    assert "Incognito" in api.post("/remember", 400, text="Tern is in Go")["error"]
    assert "Incognito" in api.post("/session/end", 400, summary="Tern is in Go")["error"]
    assert not any(api.get("/session/digest").values())
    shared.halt("memory")
    assert "memory service" in api.post("/remember", 502, text=TEXT, source="inference")["error"]
    api.post("/forget", 502, rid=NO_ID)
    api.get("/health", 502)
    api.http.close()
