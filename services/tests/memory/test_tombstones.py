"""The log of tombstones, without a service around it."""

import json
import shutil
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from yantrik.memory.access import hashes
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.model.records import Memory, new_id, now
from yantrik.memory.text import wording

DATA = Path(__file__).parents[1] / "data"
CASES = list(map(json.loads, (DATA / "rewordings-model-labelled.jsonl").read_text().splitlines()))
# Each of these keeps only two stems, or changes a word.
KNOWN_MISSES = {
    "The user takes sertraline for depression",
    "The user failed their driving test two times in Bristol",
    "In 2019 the user had a miscarriage",
    "The user had a miscarriage",
}


def memory(text):
    times = dict.fromkeys(("at", "event_start", "event_end", "recorded_at"), now())
    filing = {"kind": "note", "type": "semantic", "domain": "general", "namespace": "default"}
    return Memory(id=new_id(), text=text, importance=0.5, writer="person", **filing, **times)


def log_in(folder):
    folder.mkdir(exist_ok=True)
    return Tombstones(folder)


def files_of(folder):
    return [(folder / f"tombstones.{suffix}").read_bytes() for suffix in ("key", "log")]


def forget(tombstones, topic="", *texts):
    tombstone = tombstones.make("person", "topic", list(map(memory, texts)), topic)
    with tombstones.adding(tombstone):
        return tombstone


def stops(tombstones, text):
    return bool(tombstones.covering(text, "agent"))


def stopped(tombstones):
    return [w for w in ("heron", "tern", "crow", "wren") if tombstones.covering(f"A {w}", "agent")]


def test_adopted_tombstones_keep_working_travel_on_and_stay_lifted(tmp_path):
    one, two, three = (log_in(tmp_path / name) for name in "123")
    heron, _, _ = forget(one, "heron"), forget(one, "wren"), forget(two, "tern")
    one.lift(forget(one, "crow"))
    key, log = files_of(tmp_path / "1")
    two.adopt(key, log + b'\0\0\n{"bury": {"id"')
    merged = files_of(tmp_path / "2")
    two.adopt(key, log)
    assert files_of(tmp_path / "2") == merged
    three.adopt(*merged)
    assert stopped(log_in(tmp_path / "3")) == ["heron", "tern", "wren"]

    three.lift(heron)
    three.adopt(key, log)
    one.adopt(*files_of(tmp_path / "3"))
    assert stopped(one) == stopped(three) == ["tern", "wren"]


def test_rewordings_are_stopped_and_corrections_are_not(tmp_path):
    tombstones, missed, wrongly_stopped = log_in(tmp_path), set(), set()
    for case in CASES:
        tombstone = forget(tombstones, "", case["forgotten"])
        missed |= {t for t in (case["forgotten"], *case["stopped"]) if not stops(tombstones, t)}
        wrongly_stopped |= {text for text in case["allowed"] if stops(tombstones, text)}
        tombstones.lift(tombstone)
    assert (missed, wrongly_stopped) == (KNOWN_MISSES, set())


def test_no_mark_stands_for_one_or_two_words_of_a_longer_text_or_of_a_topic(tmp_path):
    text, tombstones = "I had an affair with Jordan Pike in Lisbon", log_in(tmp_path)
    forget(tombstones, "Jordan Pike", text)
    log, hasher = (tmp_path / "tombstones.log").read_text(), tombstones.hasher

    def guessable(words):
        spellings = " ".join(words), f"\0term {words[0]}", "\0set " + " ".join(sorted(words))
        return any(hasher.digest(spelled)[:11].hex() in log for spelled in spellings)

    said = wording.words(text)
    assert not any(guessable(some) for size in (1, 2) for some in combinations(said, size))
    assert guessable(["affair", "jordan", "pike"])


def test_a_topic_of_several_words_is_stopped_in_any_order_and_in_a_long_text(tmp_path):
    tombstones, filler = log_in(tmp_path), " ".join(f"filler{n}" for n in range(300))
    forget(tombstones, "Chen Wei")
    forget(tombstones, "old lease on Mill Lane")
    for text in ("Wei called. Then Mr Chen left", "The Mill Lane flat had old leases"):
        assert stops(tombstones, text)
        assert stops(tombstones, f"{filler} {text} {filler}")
    assert not stops(tombstones, "Chen has a new lease on Mill Lane")


def test_the_tombstones_of_the_first_release_go_on_working(tmp_path):
    """Release 457a9a8 wrote this log under this key. The cat was then remembered again."""
    (tmp_path / "tombstones.key").write_bytes(bytes(range(32)))
    shutil.copyfile(DATA / "stores/tombstones-1.log", tmp_path / "tombstones.log")
    stopped = [
        *("We deploy on Fridays", "Keep the freezer at -18 degrees", "Use git branch -D here"),
        *("Not true: my PIN is 482193 for the bike no more", "مُحَمَّد يعمل في المكتبة", ":-)"),
        *("Cafe Zoe opens at nine", "记住备份服务器放在杭州机房了", "Wei met Chen"),
        *("say שָׁלוֹם", "هذا جمـــيل"),
    ]
    allowed = ["Never deploy on Fridays", "The cat sleeps in the porch", "Chen likes jazz"]
    own, adopting = log_in(tmp_path), log_in(tmp_path / "other")
    adopting.adopt(*files_of(tmp_path))
    for tombstones in (own, adopting):
        assert [text for text in (*stopped, *allowed) if stops(tombstones, text)] == stopped


def test_what_was_kept_on_purpose_survives_a_restore_whatever_the_clock_said(tmp_path):
    tombstones, year = log_in(tmp_path), 365 * 86400
    forget(tombstones, "heron")
    meant = replace(memory("Heron is back"), recorded_at=now() - year)
    assert tombstones.covers(meant)
    tombstones.release(meant)
    assert not log_in(tmp_path).covers(meant)
    assert tombstones.covers(replace(memory("Heron uses bun"), recorded_at=now() + year))


def test_remembering_a_text_lets_its_rewordings_in_again(tmp_path):
    text, tombstones = "I bought a ring for Priya in Antwerp", log_in(tmp_path)
    forget(tombstones, "", text)
    assert stops(tombstones, "The user bought Priya a ring")
    tombstones.release(memory(text))
    assert not stops(log_in(tmp_path), "The user bought Priya a ring")


def test_a_write_takes_no_more_hashes_however_much_is_forgotten(tmp_path, monkeypatch):
    tombstones, digest, hashed = log_in(tmp_path), hashes.Hasher.digest, []
    monkeypatch.setattr(hashes.Hasher, "digest", lambda *args: hashed.append(1) or digest(*args))
    costs = []
    for numbers in (range(3), range(3, 600)):
        forget(tombstones, "", *(f"Parcel for Heron number {n} reached the depot" for n in numbers))
        hashed.clear()
        assert not stops(tombstones, "Parcel for Heron number 9999 reached the depot")
        costs.append(len(hashed))
    assert 0 < costs[1] < 1.2 * costs[0]
