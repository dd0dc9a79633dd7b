"""The console through the sandboxed gateway, where each service has its own uid."""

import json
import shlex

from machine.base import PERSON
from steps import FACT, add_mind, set_password

SITE = "http://127.0.0.1:7438"


def test_the_person_gets_in_and_can_narrow_but_not_widen(machine, password):
    def post(path, token, **args):
        body = shlex.quote(json.dumps(args))
        command = f"curl -sS --oauth2-bearer {token} --json {body} {SITE}/console/{path}"
        return json.loads(machine.succeed(command, PERSON))

    def seen_by_coder():
        return post("act/memory/browse", session, view_as="coder")["total"]

    machine.yantrik("remember", FACT)
    set_password(machine, password)
    mind = add_mind(machine, password, "coder", "recall_ordinary")
    site, _, link = machine.yantrik("console")["url"].partition("/#link=")
    assert "/console/main.js" in machine.succeed(f"curl -sS --fail {site}/", PERSON)
    assert "import" in machine.succeed(f"curl -sS --fail {site}/console/views/minds.js", PERSON)
    session = post("session", link)["token"]
    assert "error" in post("session", link)
    assert "a mind's" in post("pulse", mind)["error"]

    assert post("act/shell/storage", session)["state"] == "/var/lib/yantrik"
    services = post("pulse", session)
    assert [found["state"]["health"]["ok"] for found in services.values()] == [True] * 6, services

    switch = {"mind": "coder", "grant": "recall_ordinary"}
    assert seen_by_coder() == 1
    post("act/shell/set_grant", session, **switch, on=False)
    assert post("act/shell/set_grant", session, **switch, on=True)["waiting"] == ["recall_ordinary"]
    assert seen_by_coder() == 0
    seen = post("act/grants/show_grants", session)["fingerprint"]
    assert "cannot" in post("act/grants/approve", session, seen=seen)["error"]

    assert machine.yantrik("demo")["memories"] > 20
    post("act/memory/remove_samples", session)
    machine.yantrik("purge")
    assert post("act/shell/storage", session)["receipts"][0]["outcome"] == "clean"
    journal = machine.succeed("journalctl --sync; journalctl --all --output=json")
    assert ("yantrik-gateway" in journal, session in journal, link in journal) == (
        True,
        False,
        False,
    )
