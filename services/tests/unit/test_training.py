"""The training data is well formed, and apart from the sets that measure the models."""

import json

import pytest

from benchmarks import diaries
from benchmarks.models import DATA
from training import sentences, topics
from training.templates import lines


def test_a_topic_knows_what_clashes_by_way_of_a_restatement():
    topic = topics.Topic()
    for line in ("1 [h] a", "2=1 b", "3>1 c", "4 d", "?< 1 2 | e", "? - | f"):
        topic.add(line)
    assert [topic.clash(*pair) for pair in ((1, 3), (2, 3), (1, 2), (3, 4))] == [1, 1, 0, 0]
    assert [topic.is_replaced(number) for number in topic.notes] == [1, 1, 0, 0]
    assert topic.questions == [("e", {1, 2}, True), ("f", set(), False)]
    with pytest.raises(ValueError, match="neither a note nor a question"):
        topic.add("5: e")


def test_the_held_out_sets_are_not_in_the_training_data(tmp_path):
    """Two writers will now and then hit on the same short sentence, but a copied set would show."""
    (clinc := tmp_path / "clinc.json").write_text(json.dumps({"train": []}))
    trained = {one.text for one in sentences.gather(DATA, clinc)}
    assert "Mum lives on the state pension alone" in trained
    sets = [{text for _, text in lines(path)} for path in DATA.glob("held-out/*.sentences.txt")]
    for path in DATA.glob("held-out/*.diary.txt"):
        sets.append({note.text for note in diaries.read(path).notes.values()})
    assert len(sets) >= 6
    assert max(len(texts & trained) / len(texts) for texts in sets) < 0.05
