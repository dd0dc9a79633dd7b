"""Callers of the HTTP API: a plain one, and the requests that OpenClaw's memory plugin makes."""

import hashlib

import httpx
import jsonschema

from yantrik.gateway.http import ENDPOINTS, openapi

DOCUMENT = openapi.document(ENDPOINTS)


def check_against_openapi(method, path, response):
    """Every answer in these tests must be one that the published document allows."""
    parts = path.split("/")
    for template, operations in DOCUMENT["paths"].items():
        wanted = template.split("/")
        if len(wanted) == len(parts) and all(
            w in (p, "{id}") for w, p in zip(wanted, parts, strict=True)
        ):
            declared = operations[method.lower()]["responses"][str(response.status_code)]
            schema = declared["content"][response.headers["content-type"]]["schema"]
            return jsonschema.validate(
                response.json(), schema | {"components": DOCUMENT["components"]}
            )
    raise AssertionError(f"{path} is not in the OpenAPI document")


class Api:
    def __init__(self, port, token):
        self.url, self.token = f"http://127.0.0.1:{port}", token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def send(self, method, path, **request):
        response = self.http.request(method, f"/v1{path}", **request)
        check_against_openapi(method, f"/v1{path}", response)
        return response

    def call(self, method, path, status=200, **request):
        response = self.send(method, path, **request)
        assert response.status_code == status, response.text
        return response.json()

    def get(self, path, status=200, /, **params):
        return self.call("GET", path, status, params=params)

    def post(self, path, status=200, /, **body):
        return self.call("POST", path, status, json=body)

    def store(self, text, **fields):
        answer = self.post("/remember", text=text, **fields)
        assert answer["outcome"] == "stored", answer
        return answer["rid"]

    def found(self, query, **fields):
        return [row["text"] for row in self.post("/recall", query=query, **fields)["results"]]


class PluginError(Exception):
    """What the plugin would show its agent."""


class OpenClaw:
    """The plugin is not published as a package, so this replays what it sends and what it reads."""

    STALE = ("superseded", "verify", "rarely confirmed", "disputed", "aged")

    def __init__(self, api, namespace="openclaw"):
        self._api, self._namespace, self._messages = api, namespace, []
        self._keyed = "idempotency_key" in self._call("GET", "/health")["capabilities"]

    def store(self, text, **fields):
        key = hashlib.sha256(text.encode()).hexdigest() if self._keyed else None
        return self._post("/remember", text=text, idempotency_key=key, **fields)["rid"]

    def memory_store(self, text, **fields):
        """The agent's own tool, in the releases that send no key."""
        return self._post("/remember", text=text, source="agent", **fields)["rid"]

    def recall(self, query):
        """Each hit's text, and whether it is marked as stale."""
        return {
            row["text"]: any(word in why for why in row["why_retrieved"] for word in self.STALE)
            for row in self._post("/recall", query=query, top_k=10)["results"]
        }

    def forget(self, rid):
        self._post("/forget", rid=rid, reason="asked to")
        return "forgotten"

    def capture(self, *messages):
        self._messages += messages
        fields = {"memory_type": "episodic", "importance": 0.4, "source": "inference"}
        return [self.store(message, **fields) for message in messages]

    def end_session(self):
        return self._post("/session/end", summary="\n".join(self._messages))

    def digest(self):
        asked = {"namespace": self._namespace, "scope": self._namespace, "include_gaps": "true"}
        digest = self._call("GET", "/session/digest", params=asked)
        return {
            "narrative": (digest["narrative_head"] or {}).get("snippet"),
            "decisions": [item["snippet"] for item in digest["top_decisions"][:5]],
            "conflicts": [
                c["memory_a"][:8] if "conflict_type" in c and "memory_a" in c else c["summary"]
                for c in digest["open_conflicts"][:4]
            ],
            "triggers": [item["reason"] for item in digest["pending_triggers"][:4]],
            "stale": [item["snippet"] for item in digest["stale_memories"][:3]],
            "gaps": [item["query"] for item in digest["knowledge_gaps"][:3]],
        }

    def _post(self, path, **body):
        return self._call("POST", path, json=body | {"namespace": self._namespace})

    def _call(self, method, path, **request):
        response = self._api.send(method, path, **request)
        if not response.is_success:
            raise PluginError(response.json()["error"])
        return response.json()
