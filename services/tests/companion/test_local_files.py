"""Checking a GGUF file, choosing among a repository's files, and the machine's room."""

import pytest

from tests.support.hub import write_gguf
from yantrik.llm.errors import ModelError
from yantrik.llm.local import engine, gguf, hub, room

SPLIT = [f"Q4_K_M/big-Q4_K_M-0000{n}-of-00002.gguf" for n in (1, 2)]
MANY = [
    "README.md",
    "m-BF16.gguf",
    "m-IQ4_0.gguf",
    "m-Q8_0.gguf",
    "m.q4_0.gguf",
    "mmproj-Q4_0.gguf",
]


def test_a_file_cut_anywhere_is_refused(tmp_path):
    path = write_gguf(tmp_path / "m.gguf")
    whole, weights = path.read_bytes(), gguf.inspect(path)
    assert (weights.context_tokens, weights.bytes_per_token) == (8192, 2 * 2 * 16 * 4)
    for size in [*range(8, 600, 7), len(whole) - 1]:
        path.write_bytes(whole[:size])
        with pytest.raises(ModelError, match="cut short"):
            gguf.inspect(path)


def test_a_damaged_header_gives_no_other_error(tmp_path):
    path = write_gguf(tmp_path / "m.gguf")
    whole, refused = path.read_bytes(), 0
    for place in range(500):
        path.write_bytes(whole[:place] + b"\xff" + whole[place + 1 :])
        try:
            gguf.inspect(path)
        except ModelError:
            refused += 1
    assert refused > 100


def test_what_is_no_whole_chat_model_is_named(tmp_path):
    (tmp_path / "page.gguf").write_text("<html>")
    (tmp_path / "empty.gguf").touch()
    write_gguf(tmp_path / "embedder.gguf", chats=False)
    write_gguf(tmp_path / "big-00001-of-00002.gguf")
    for name, words in {
        "page.gguf": "not a GGUF",
        "empty.gguf": "not a GGUF",
        "embedder.gguf": "no chat template",
        "big-00001-of-00002.gguf": "no file .*big-00002-of-00002",
    }.items():
        with pytest.raises(ModelError, match=words):
            gguf.inspect(tmp_path / name)
    second = write_gguf(tmp_path / "big-00002-of-00002.gguf", chats=False)
    assert gguf.inspect(second).parts[0].name == "big-00001-of-00002.gguf"


@pytest.mark.parametrize(
    ("names", "choice", "chosen"),
    [
        (MANY, None, ["m.q4_0.gguf"]),
        (MANY, "q8_0", ["m-Q8_0.gguf"]),
        (MANY, "m-BF16.gguf", ["m-BF16.gguf"]),
        (MANY + SPLIT, None, SPLIT),
        (["only-MXFP4.gguf", "mmproj.gguf"], None, ["only-MXFP4.gguf"]),
        (["model.safetensors"], None, "has no GGUF"),
        (MANY, "Q2_K", "It has: m-BF16.gguf"),
        (["a-Q4_0.gguf", "b-Q4_0.gguf"], None, "It has: a-Q4_0.gguf, b-Q4_0.gguf"),
        (SPLIT[1:], None, "lacks a part"),
    ],
)
def test_one_model_is_chosen_from_a_repository(names, choice, chosen):
    if isinstance(chosen, list):
        assert hub.choose("a/b", names, choice) == chosen
    else:
        with pytest.raises(ModelError, match=chosen):
            hub.choose("a/b", names, choice)


@pytest.mark.parametrize(
    ("ram", "cores", "name", "size", "bytes_per_token", "budget"),
    [
        (2.0e9, 1, "0.6B", 640e6, 114_688, 2000),
        (3.5e9, 8, "1.7B", 1283e6, 114_688, 3000),
        (32e9, 2, "1.7B", 1283e6, 114_688, 3000),
        (7e9, 4, "4B", 2498e6, 147_456, 3000),
    ],
)
def test_each_default_fits_its_machine(ram, cores, name, size, bytes_per_token, budget):
    assert name in room.default_for(ram, cores)
    needed = engine.ram_needed(gguf.Weights([], size, 40960, bytes_per_token), budget)
    room.check_ram(name, needed, ram)
    with pytest.raises(ModelError, match="counts twice"):
        room.check_ram(name, needed, needed + 6e8, in_ram=size)


@pytest.mark.parametrize(
    ("given", "choice"),
    [
        ("a/b-GGUF", None),
        ("hf.co/a/b-GGUF:Q8_0", "Q8_0"),
        ("https://huggingface.co/a/b-GGUF/", None),
        ("https://huggingface.co/a/b-GGUF/resolve/main/q/m.gguf?download=true", "q/m.gguf"),
    ],
)
def test_a_hub_name_may_be_pasted_as_an_address(given, choice):
    assert hub.NAME.fullmatch(given).groups() == ("a/b-GGUF", choice)


def test_a_full_disk_is_named(tmp_path):
    room.check_disk(tmp_path, 1)
    with pytest.raises(ModelError, match="The download needs"):
        room.check_disk(tmp_path, 10**16)


def test_a_missing_engine_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.prefix", str(tmp_path))
    with pytest.raises(ModelError, match=r"brew install llama\.cpp"):
        engine.find()
