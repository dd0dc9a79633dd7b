"""Sources under systemd, where the memory service cannot read the person's home."""

import pytest

import vm
from machine import Container
from machine.base import PERSON
from steps import PROMPT, user_systemctl


@pytest.fixture(scope="module")
def machine(image_root, worker_id):
    with Container(image_root, vm.BUILD / f"test-results/sources-{worker_id}") as booted:
        booted.wait_for_console(PROMPT)
        yield booted


def test_a_folder_in_the_home_is_read_and_followed_after_the_shell_has_stopped(machine):
    note = "The kiln is fired on the last Sunday of the month."
    machine.succeed(f"mkdir ~/pottery && echo '{note}' > ~/pottery/kiln.md", PERSON)
    machine.succeed("yantrik source add ~/pottery", PERSON)
    hit = machine.yantrik("recall", "when is the kiln fired?")["hits"][0]
    assert (hit["text"], hit["source"]["line"]) == (note, 1)

    machine.succeed(
        user_systemctl("stop yantrik-shell.service") + " && rm ~/pottery/kiln.md", PERSON
    )
    machine.succeed(user_systemctl("is-active yantrik-sources.timer"), PERSON)
    machine.succeed(user_systemctl("start yantrik-sources.service"), PERSON)
    machine.wait_until(lambda: not machine.yantrik("recall", "kiln")["hits"], "the file to go")

    machine.succeed("yantrik source remove ~/pottery && rm -r ~/pottery && yantrik purge", PERSON)
    machine.fail("grep -rq 'last Sunday' /var/lib/yantrik")


def test_the_readers_of_pdf_and_docx_load(machine):
    modules = ", ".join(f"yantrik.readers.documents.{name}" for name in ("pdf", "word", "webpage"))
    machine.succeed(f"/usr/lib/yantrik/bin/python -c 'import {modules}, yantrik.sources.worker'")
