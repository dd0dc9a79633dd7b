"""Three agents take turns in one repository, and each is told where the last stopped."""

import time

from tests.support.hooks import Claude, Codex, Gemini, repository

TESTS = "python3 -m unittest"
FENCES = """
    def test_fences(self):
        self.assertEqual(wrap("```" * 40), "```" * 40)
"""


def stop(agent, text):
    event = "AfterAgent" if agent.name == "gemini" else "Stop"
    assert agent.send(event, last_assistant_message=text, prompt_response=text) == ""


def section(told, title):
    """Return the lines under a heading of the briefing."""
    rest = told.partition(f"\n{title}")[2].split("\n")[1:]
    end = next((n for n, line in enumerate(rest) if not line.startswith("- ")), 0)
    return "\n".join(rest[:end])


def test_a_week(machine, repo, git):
    monday = Claude(machine, repo)
    monday.start()
    monday.prompt(
        "Let's make fenced code survive wrapping. Decision: we never touch the public API."
    )
    monday.run(TESTS)
    monday.write("test_wrap.py", (repo / "test_wrap.py").read_text() + FENCES)
    monday.run("git commit -qam 'Add a test for fenced code'")
    monday.run(TESTS)
    monday.prompt("That's enough for today.\ntomorrow: finish the fences")
    stop(monday, "I added a test for fenced code, which fails. Nested fences are still untested.")
    time.sleep(1.1)  # git dates a commit in whole seconds
    git(
        repo,
        "echo MIT > LICENSE && git add LICENSE && git commit -qm 'Add a licence' && touch NOTES",
    )

    time.sleep(1.1)
    tuesday = Gemini(machine, repo)
    told = tuesday.start()
    assert "I added a test for fenced code" in section(told, "The last session in mdwrap:")
    assert "Edited test_wrap.py (noted" in told
    assert "Add a test for fenced code (noted" in section(told, "The last session")
    assert "test_fences" in section(told, "Failing:")
    assert "finish the fences" in section(told, "Left to do:")
    assert "Nested fences" in section(told, "Left to do:")
    assert "never touch the public API" in section(told, "Decisions:")
    assert "Add a licence" in section(told, "In git since then:")
    assert "NOTES" in section(told, "In git since then:")
    assert len(told) <= 2400
    assert machine.json("briefing", "--project", repo)["text"] == told

    fixed = 'def wrap(text, width=80):\n    return text if "```" in text else text[:width]\n'
    tuesday.write("wrap.py", fixed)
    tuesday.run(TESTS)
    tuesday.run("git commit -qam 'Finish the fences'")
    time.sleep(1.1)
    stop(tuesday, "Fenced code is now left alone, and all tests pass.")

    told = Codex(machine, repo).start()
    assert "gemini" in section(told, "The last session")
    assert "Before it" in section(told, "The last session")
    assert "Failing:" not in told
    assert "Left to do:" not in told
    assert f"test: `{TESTS}`, passed 2 of 3" in section(told, "What works here:")
    mind = machine.mind("codex", "recall_ordinary")
    assert (
        "left alone" in mind.recall(query="where did we leave off?", project=str(repo))["handoff"]
    )
    assert "handoff" not in mind.recall(query="where did I leave my keys?", project=str(repo))


def test_a_rule_is_kept_after_passing_remarks_and_they_are_not(machine, repo):
    agent = Claude(machine, repo)
    for remark in (
        "hmm that looks a bit odd to me, not sure why",
        "the output looks much nicer now I think",
        "that last change made things a lot slower",
        "interesting, I did not expect that to work",
        "From now on the default width is 88",
    ):
        agent.prompt(remark)

    listed = machine.memory.list_memories(project=str(repo))["memories"]
    assert [one["text"] for one in listed if one["project"]] == [
        "From now on the default width is 88"
    ]
    assert "width is 88" in Gemini(machine, repo).start()
    assert "width is 88" not in Gemini(machine, repository(repo.with_name("other"))).start()


def test_the_handoff_keeps_to_grants_and_to_what_is_forgotten(machine, repo, git):
    agent = Claude(machine, repo)
    agent.prompt("todo: book the oncologist about my chemotherapy")
    agent.prompt("todo: rename the Heronsgate module")
    time.sleep(1.1)
    git(repo, "git commit -q --allow-empty -m 'Start on Heronsgate'")
    told = Gemini(machine, repo).start()
    assert told.count("Heronsgate") == 2
    assert "chemotherapy" not in told
    assert "chemotherapy" in machine.json("briefing", "--project", repo)["text"]

    machine.run("forget", "--topic", "Heronsgate", "--yes")
    assert "Heronsgate" not in Gemini(machine, repo).start()


def test_the_handoff_comes_again_after_a_compaction(machine, repo):
    agent = Gemini(machine, repo)
    agent.prompt("Decision: tables are never wrapped.")
    assert "Decisions:" not in agent.prompt("go on")
    agent.send("PreCompress", trigger="auto")

    assert "tables are never wrapped" in agent.prompt("go on")
    assert "Decisions:" not in agent.prompt("go on")


def test_a_prompt_about_code_is_not_given_a_personal_note_that_shares_its_words(machine, repo):
    note = "The screen door on the porch is broken and squeaks"
    machine.memory.store(note)
    machine.memory.store("The settings screen is built with Jetpack Compose")
    agent = Claude(machine, repo)

    told = agent.prompt("fix the broken layout of the settings screen component")
    assert "Jetpack" in told
    assert note not in told
    assert note in agent.prompt("what is wrong with the screen door on my porch?")


def test_a_pattern_that_starts_failing_is_withdrawn_until_it_passes(machine, repo):
    def patterns():
        found = machine.json("patterns", "--project", repo)
        return [
            (p["purpose"], p["command"], p["successes"], p["failures"]) for p in found["patterns"]
        ]

    agent = Claude(machine, repo)
    (repo / "Makefile").write_text("build:\n\ttouch out\n")
    for command in ("make build", TESTS, f"{TESTS} test_wrap", "ls", "make lint", "make build"):
        agent.run(command)
    assert patterns() == [("build", "make build", 2, 0), ("test", TESTS, 1, 0)]

    (repo / "Makefile").rename(repo / "moved")
    agent.run("make build")
    agent.run("make build")
    assert patterns() == [("test", TESTS, 1, 0)]
    (repo / "moved").rename(repo / "Makefile")
    agent.run("make build")
    assert "make build" in machine.run("patterns", "--project", repo).stdout


def test_every_item_under_a_heading_of_next_steps_is_left_to_do(machine, repo):
    steps = ["Add VAT handling", "Install the linter", "Write the changelog", "Bump the version"]
    listed = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
    stop(
        Claude(machine, repo), f"The parser is done.\n\n## Next steps\n{listed}\n\nAll tests pass."
    )

    told = Gemini(machine, repo).start()
    left = section(told, "Left to do:").splitlines()
    assert [line[2:].partition(" (noted")[0] for line in left] == steps
    assert "The parser is done. All tests pass." in section(told, "The last session")


def test_a_quick_question_does_not_hide_the_last_work(machine, repo):
    worker = Claude(machine, repo)
    worker.write("wrap.py", "WIDTH = 80\n")
    stop(worker, "I made the width a constant.")
    stop(Gemini(machine, repo), "That function cuts a line at the given width.")

    assert "made the width a constant" in Codex(machine, repo).start()


def test_a_branchs_troubles_stay_on_it_and_go_when_it_is_given_up(machine, repo, git):
    git(repo, "git switch -qc mongo")
    agent = Claude(machine, repo)
    agent.prompt("Decision: pages are kept in MongoDB.\nTODO: write the migration script")
    agent.write("wrap.py", "import no_such_driver\n")
    agent.run(TESTS)
    git(repo, "git commit -qam Mongo")
    assert "Failing:" in Gemini(machine, repo).start()

    git(repo, "git switch -q main")
    told = Gemini(machine, repo).start()
    assert "Failing:" not in told
    assert "branch:mongo" in section(told, "Left to do:")

    git(repo, "git branch -qD mongo")
    told = Gemini(machine, repo).start()
    assert "migration script" not in told
    assert "tried, not merged" in section(told, "The last session")


def test_a_to_do_is_done_by_a_commit_that_is_later_squashed(machine, repo, git):
    agent = Claude(machine, repo)
    agent.prompt("todo: the CSV export")
    assert "Left to do:" in Gemini(machine, repo).start()
    agent.run("git switch -qc more && touch csv && git add csv && git commit -qm 'Add CSV export'")
    git(repo, "git switch -q main && git merge -q --squash more && git commit -qm 'More (#12)'")

    assert "Left to do:" not in Gemini(machine, repo).start()
