"""What crosses the memory service's sandbox: the person's files, time zone and repositories."""

import json

PERSON = "yantrik"


def test_notes_are_imported_backed_up_to_the_home_folder_and_restored(machine):
    def as_person(command):
        return machine.succeed(f"cd && {command}", user=PERSON)

    as_person("echo '- Heron tests need Redis' > CLAUDE.md && yantrik import CLAUDE.md")
    as_person("yantrik backup saved.duckdb && yantrik remember 'The van is red'")
    assert "van is red" in as_person("yantrik export")
    as_person("yantrik restore saved.duckdb --yes")
    exported = as_person("yantrik export")
    assert "need Redis" in exported
    assert "van is red" not in exported


def test_a_file_in_the_home_folder_grounds_a_memory_until_it_changes(machine):
    def flags():
        return machine.yantrik("recall", "retries")["hits"][0]["flags"]

    remember = "yantrik remember 'The client retries three times' --file client.py"
    machine.succeed(f"cd && echo 'RETRIES = 3' > client.py && {remember}", user=PERSON)
    assert flags() == ["grounded"]
    machine.succeed("cd && echo 'RETRIES = 5' > client.py", user=PERSON)
    assert flags() == ["drifted"]


def test_a_project_is_its_repository_and_times_are_in_the_shells_zone(machine):
    machine.succeed("cd && git init -q api && mkdir api/src", user=PERSON)
    remember = "yantrik remember 'Tests need Redis' --project . --at 2024-02-09T11:30Z"
    machine.succeed(f"cd ~/api/src && {remember}", user=PERSON)
    listed = machine.succeed("TZ=Pacific/Auckland yantrik list --json", user=PERSON)
    (memory,) = json.loads(listed)["memories"]
    assert (memory["project"], memory["at"]) == ("/home/yantrik/api", "2024-02-10T00:30:00+13:00")


def test_a_conflict_is_settled_and_the_winner_signed_and_verified(machine):
    machine.yantrik("remember", "Audit is on 12 March")
    newer = machine.yantrik("remember", "Audit is on 13 March")["id"]
    machine.succeed(
        "until yantrik review --list | grep -q Conflict; do sleep 0.2; done", user=PERSON
    )
    (conflict,) = machine.yantrik("review")["conflicts"]
    machine.yantrik("review", conflict["id"], "--keep", "newer")
    machine.yantrik("confirm", newer)
    assert "Valid" in machine.succeed(f"yantrik why {newer} --json | yantrik verify -", user=PERSON)


def test_the_image_carries_every_model_that_an_answer_needs(machine):
    for text in ("My passport is in the desk drawer", "I live in Leeds", "I moved to York"):
        machine.yantrik("remember", text)
    for question, answer in (("Где мой паспорт?", "desk drawer"), ("Where do I live?", "York")):
        best = machine.yantrik("ask", question)["hits"][0]
        assert (answer in best["text"], best["confident"]) == (True, True), question
        assert "reranker" in best["evidence"]
    assert "disputed" in best["flags"]
