"""Untidy sessions, from which no wrong lesson may be drawn."""

import pytest

from tests.support.hooks import Claude, Codex, attempts, sh

PYTEST = "pytest -p no:cacheprovider"


def learned(machine, project):
    """Worked, did not work and unverified, with edits cut down to their files."""
    groups = attempts(machine.memory.list_fixes(project=str(project)))
    return tuple(
        sorted("; ".join(step.partition(" (+")[0] for step in one.split("\n")) for one in group)
        for group in groups
    )


@pytest.fixture
def tool(common, project):
    (project / "calc.py").write_text("total = 0\n")
    (project / "test_calc.py").write_text("import calc\ndef test_total(): assert calc.total == 5\n")
    return Claude(common, project)


def test_the_next_missing_file_is_another_error_and_only_similar(common, project, tool):
    (project / "job.py").write_text("open('conf/a.ini'); open('data/b.csv')")
    tool.run("python job.py")
    tool.run("install -D /dev/null conf/a.ini")
    assert tool.run("python job.py") == ""
    tool.run("install -D /dev/null data/b.csv")
    tool.run("python job.py")
    assert learned(common, project)[1:] == ([], [])

    def found(path):
        error = f"FileNotFoundError: [Errno 2] No such file or directory: '{path}'"
        fixes = common.memory.find_fix(error=error, project=str(project))["worked"]
        return [(one["match"], one["fix"].count("install")) for one in fixes]

    assert (found("/srv/b.csv"), found("etc/a.ini")) == ([("same", 1)], [("same", 2)])
    assert sorted(found("data/c.csv")) == [("similar", 1), ("similar", 2)]


@pytest.mark.parametrize("failing", [2, 5])
def test_mending_one_of_several_failures_is_no_failed_attempt(common, project, tool, failing):
    def mend(how_many):
        tool.write("calc.py", f"total = {failing - how_many}")
        tool.run(PYTEST)

    tests = (f"def test_{n}(): assert calc.total <= {n}" for n in range(failing))
    (project / "test_calc.py").write_text("\n".join(["import calc", *tests]))
    mend(0)
    mend(1)
    assert learned(common, project) == ([], [], [])
    mend(1)
    assert learned(common, project) == ([], ["edit calc.py"], [])


def test_a_wrong_value_failed_and_the_next_assertion_is_progress(common, project, tool):
    test = "import calc\ndef test_total():\n assert calc.total == 5\n assert calc.total + 1 == 7"
    (project / "test_calc.py").write_text(test)
    for total in (0, 4, 5):
        tool.write("calc.py", f"total = {total}")
        tool.run(PYTEST)
    assert learned(common, project) == ([], ["edit calc.py"], [])


def test_stashing_probing_and_committing_are_no_part_of_a_fix(common, project, tool):
    (project / "calc.py").write_text("total = 5\n")
    sh("git add . && git commit -qm Good && echo 'total = 0' >calc.py", project)
    for command in (PYTEST, "git stash", PYTEST, "git stash pop", PYTEST):
        tool.run(command)
    assert learned(common, project) == ([], [], [])
    tool.run("python -c 'import calc; print(calc.total)'")
    tool.write("calc.py", "total = 2 + 3\n")
    tool.run("git add -A && git commit -qm Mend")
    tool.run(PYTEST)
    assert learned(common, project) == (["edit calc.py"], [], [])


def test_a_stash_can_mend_an_error_of_gits_own(common, project, tool):
    sh("git add . && git commit -qm One && git branch old HEAD~ && echo 1 >>calc.py", project)
    for command in ("git switch old", "git stash", "git switch old"):
        tool.run(command)
    assert learned(common, project) == (["git stash"], [], [])


def test_a_narrower_pass_is_unverified_until_the_command_passes_however_quietly(
    common, project, tool
):
    tool.run(PYTEST)
    tool.write("calc.py", "total = 5\n")
    tool.run(f"{PYTEST} test_calc.py::test_total")
    assert learned(common, project) == ([], [], ["edit calc.py"])
    tool.run(f"{PYTEST} -xq --tb=short")
    assert learned(common, project) == (["edit calc.py"], [], [])


def test_another_way_to_start_the_command_is_an_attempt(common, project, tool):
    (project / "job.py").write_text("import os; os.environ['WREN_URL']")
    for start in ("", "WREN='a b' ", "WREN_URL=x "):
        tool.run(f"{start}python job.py")
    worked, failed = ["WREN_URL=x python job.py"], ["WREN='a b' python job.py"]
    assert learned(common, project) == (worked, failed, [])


def test_a_pass_with_another_option_is_unverified_and_a_dry_run_is_nothing(common, project, tool):
    (project / "a.c").write_text("#include <math.h>\nint main(int n) { return sqrt(n); }")
    for options in ("", " --help", " -lm"):
        tool.run(f"gcc a.c{options}")
    assert learned(common, project) == ([], [], ["gcc a.c -lm"])


@pytest.mark.parametrize(("sort", "pipe"), [(Codex, ""), (Claude, " 2>&1 | tail -3")])
def test_a_step_that_shows_an_error_and_no_status_did_not_work(common, project, sort, pipe):
    (project / "job.py").write_text("import wrenlib")
    tool, install = sort(common, project), "python -m pip --isolated install --no-index wrenlib"
    for command in ("python job.py", install + pipe, "python job.py"):
        tool.run(command)
    assert learned(common, project) == ([], [install], [])


def test_running_the_old_binary_does_not_mend_the_compile_that_failed(common, project, tool):
    chain = "gcc a.c -o a && ./a"
    for source, command in (("0;", chain), ("nil;", chain), ("nul;", "./a")):
        tool.write("a.c", f"int main() {{ return {source} }}")
        tool.run(command)
    assert learned(common, project) == ([], [], [])
    tool.write("a.c", "int main() { return 1 - 1; }")
    tool.run(chain)
    assert learned(common, project) == (["edit a.c"], [], [])


@pytest.mark.parametrize("line", ["python job.py; touch done", "(python job.py) 2>&1 | tail"])
def test_an_error_that_the_line_goes_on_from_is_no_success(common, project, tool, line):
    (project / "job.py").write_text("import wrenlib")
    for command in (line, "mkdir vendor", line):
        tool.run(command)
    assert learned(common, project) == ([], ["mkdir vendor"], [])


@pytest.mark.parametrize("slip", ["[][0]", "None + 1", "import os; os.kill(os.getpid(), 11)"])
def test_an_error_that_names_nothing_brings_only_the_fix_for_its_own_place(project, tool, slip):
    for name in ("rows", "mail"):
        (project / f"{name}.py").write_text(slip)
    tool.run("python rows.py || exit")
    tool.write("rows.py", "")
    tool.run("python rows.py || exit")
    (project / "rows.py").write_text(f"\n\n{slip}")
    assert "edit rows.py" in tool.run("python rows.py || exit")
    assert tool.run("python mail.py || exit") == ""
