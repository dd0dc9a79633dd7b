import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.apps import fake_token, refusal
from tests.support.vault import PASSPHRASE, fresh, vault_of
from yantrik.errors import YantrikError
from yantrik.host.paths import Paths
from yantrik.shell import output
from yantrik.shell.output import clean, clean_all
from yantrik.shell.turn_markers import strip_turn_markers
from yantrik.surface.wire import address


def paths_in(home):
    return Paths(False, home / "config", home / "config", home / "state", home / "run")


@pytest.fixture
def paths(tmp_path):
    return paths_in(tmp_path)


@pytest.mark.parametrize(
    "mark",
    [
        "\x1b[31m",
        "\x1b]0;title\x07",
        "<|im_start|>",
        "<|start_header_id|>",
        "<｜begin▁of▁sentence｜>",
        "[INST]",
        "[/INST]",
        "[TOOL_CALLS]",
        "<<SYS>>",
        "<</SYS>>",
        "</s>",
        "<start_of_turn>",
        "<tool_call>",
        "</tool_response>",
        "<function=run>",
        '<invoke name="run">',
        "<SYSTEM>",
        "</ system >",
        "<system priority='high'>",
        "<system-reminder>",
        "<yantrik-briefing>",
        "</yantrik-briefing>",
        "<|im_\x1b[0mstart|>",
        "<sys\u200btem>",
        "<|im_<|im_end|>start|>",
        "[IN<sys[INST]tem>ST]",
    ],
)
def test_a_mark_goes_and_its_surroundings_stay(paths, mark):
    assert clean(f"one {mark}two", paths) == "one two"


@pytest.mark.parametrize(
    "text",
    [
        "#include <system_error>",
        "<function main at 0x7f00>",
        "ssh <user>@<host>",
        "a <|> b <|> c",
        "f <| x |> g",
        "Vec<S> List<Function> cache[inst]",
        "[INFO] [install] done",
        "<p>Grüße, 世界</p>\n\tindented",
    ],
)
def test_ordinary_text_is_untouched(paths, text):
    assert clean(text, paths) == text


def test_no_depth_of_nesting_forms_a_mark(paths):
    cleaned = clean("<|im_" * 5000 + "start|>" * 5000, paths)
    assert "<|im_start|>" not in cleaned
    assert clean(cleaned, paths) == cleaned


HALVES = ["<|", "im_end", "|>", "[IN", "ST]", "<sys", "tem", ">", "<", "/", "s", " a=", '"', " "]


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(HALVES), max_size=40).map("".join))
def test_stripping_twice_changes_nothing(text):
    once = strip_turn_markers(text)
    assert strip_turn_markers(once) == once


@pytest.mark.parametrize("wedge", ["", "\x1b[0m", "\u200b", "<|im_end|>"])
def test_a_secret_goes_even_with_something_inside_it(paths, wedge):
    token = fake_token()
    assert clean(f"use {token[:10]}{wedge}{token[10:]}", paths) == "use [redacted: github-token]"


def test_every_string_of_a_result_is_cleaned(paths):
    result = {"[INST]key": [("<system>a", 1), {"b": None}], "ok": True}
    assert clean_all(result, paths) == {"key": [["a", 1], {"b": None}], "ok": True}


def test_a_minds_errors_are_cleaned(person, mind):
    assert "[INST]" in str(refusal(person.files.read_file, path="a[INST]b"))
    assert "/ab does not exist" in str(refusal(mind.files.read_file, path="a[INST]b"))


def test_the_vaults_values_go_even_after_it_locks(stopped):
    vault, paths, value = vault_of(stopped.launch("vault")), paths_in(stopped.home), fresh()
    vault.init(passphrase=PASSPHRASE)
    vault.store(name="door", value=value)
    many = [f"{number} {value}" for number in range(1500)]
    assert clean_all(many, paths) == [f"{number} [redacted: vault]" for number in range(1500)]
    # Too long for one request, with a value across each place where it could be divided.
    long = f"{value[8:]} {'😀' * (10_000 - len(value) - 2)} {value[:8]}" * 12
    assert clean(long, paths) == long.replace(value, "[redacted: vault]")
    vault.lock()
    assert clean(value, paths) == "[redacted: vault]"


def test_a_stuck_vault_withholds_the_result_and_a_stopped_one_does_not(paths, monkeypatch):
    (paths.run / "vault").mkdir(parents=True)
    (paths.run / "vault" / "unlocked").touch()
    assert clean("text", paths) == "text"
    monkeypatch.setattr(output, "_TIMEOUT_SECONDS", 0.1)
    with socket.socket(socket.AF_UNIX) as silent, address(paths.socket("vault")) as name:
        silent.bind(name)
        silent.listen()
        with pytest.raises(YantrikError, match="withheld"):
            clean("text", paths)
