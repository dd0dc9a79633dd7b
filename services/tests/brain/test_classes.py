"""Texts that the brain stored under older rules are classed again."""

import json

from tests.support.brain import spike
from tests.support.machine import Memory, eventually, texts

CODE, PLAIN, CHOSEN = "The door code is 4471", "Water the fern", "Walk at dawn"
SAFE = "safe combination 90-12-55"


def as_released(path):
    """Rewrite the state as the release had it: it knew no class private."""
    saved = json.loads(path.read_text().replace('"private"', '"ordinary"'))
    del saved["screening"]["classes"]
    for urge in saved["state"]["urges"].values():
        if CHOSEN in str(urge):
            urge["sensitivity"] = "health"
    path.write_text(json.dumps(saved))


def test_an_upgrade_raises_classes_and_lowers_none(linked):
    for text in (CODE, PLAIN, CHOSEN):
        linked.brain.set_reminder(text=text, at="in 5 hours")
    assert spike(linked.brain, entity=SAFE)
    linked.halt("brain")
    linked.halt("memory")
    as_released(linked.home / "state/brain/state.json")

    def seen(*grants):
        mind = Memory(linked.home / "run/brain.sock", linked.token("coder", *grants))
        said = str(texts(mind.reminders()["reminders"] + mind.urges()["urges"]))
        return {text for text in (CODE, PLAIN, CHOSEN, SAFE) if text in said}

    linked.launch("brain")
    assert seen("recall_ordinary") == set()  # until the memory has read them
    assert len(linked.brain.reminders()["reminders"]) == 3
    linked.launch("memory")
    assert eventually(lambda: seen("recall_ordinary")) == {PLAIN}
    assert seen("recall_ordinary", "recall_private") == {PLAIN, CODE, SAFE}
    assert seen("recall_health") == {CHOSEN}
