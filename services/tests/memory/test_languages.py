"""Other languages work with no setting, and cost nothing until one turns up."""

from pathlib import Path

from tests.support.machine import eventually
from yantrik.host.paths import locate
from yantrik.models import on_demand
from yantrik.models.fetch import MULTILINGUAL_EMBEDDER
from yantrik.models.runtime import Embedder

PASSPORT = "My passport is in the top drawer of the desk"
QUESTIONS = ["Wo ist mein Reisepass?", "Где мой паспорт?", "我的护照在哪里？", "أين جواز سفري؟"]
NOTES = {
    "Mein Fahrrad steht im Keller": ("Wo steht mein Fahrrad?", "Where is my bicycle?"),
    "Зонт лежит в шкафу": ("Где лежит зонт?", "Where is the umbrella?"),
    "我的猫叫咪咪": ("我的猫叫什么名字？", "What is my cat's name?"),
    "سيارتي لونها أحمر": ("ما لون سيارتي؟", "What colour is my car?"),
}


def test_a_question_finds_notes_in_its_own_language_and_in_english(memory):
    for text in ("The boiler is serviced every May", *NOTES):
        memory.store(text)
    assert not any(memory.answer(query=question)["confident"] for question in QUESTIONS)
    memory.store(PASSPORT)
    for text, questions in (NOTES | {PASSPORT: QUESTIONS}).items():
        for question in questions:
            assert memory.found(question, top_k=1) == [text], question
            assert memory.answer(query=question)["hits"][0]["text"] == text, question
        assert memory.answer(query=questions[0])["confident"], text


def test_english_loads_no_multilingual_model(machine):
    def is_loaded():
        return "multilingual" in Path(f"/proc/{machine.daemon.pid}/maps").read_text()

    for text in ("black bin thurs", "ssh nas via vpn", "Tchoukball w Siobhán 🎉", "🎄🚗", PASSPORT):
        machine.memory.store(text, force=True)
        machine.memory.answer(query=text)
    assert not is_loaded()
    machine.memory.found(QUESTIONS[1])
    assert is_loaded()


def test_an_idle_model_is_let_go_and_comes_back():
    model = on_demand.OnDemand(MULTILINGUAL_EMBEDDER, "embedder", locate(), Embedder)
    first = model.get()
    model.release_after(3600)
    assert model.get() is first
    model.release_after(0)
    assert model.get() not in (first, None)


def test_notes_from_before_the_multilingual_models_are_embedded_and_classed_again(stopped):
    illness = "У мамы нашли камни в почках"
    stopped.env["YANTRIK_MEMORY__OTHER_LANGUAGES"] = "false"
    memory = stopped.start().memory
    ids = [memory.store(text, force=True) for text in (illness, *NOTES, PASSPORT)]
    assert memory.found("What is my cat's name?", relevant=True) == []
    del stopped.env["YANTRIK_MEMORY__OTHER_LANGUAGES"]
    stopped.restart()
    eventually(lambda: memory.found("What is my cat's name?", relevant=True) == ["我的猫叫咪咪"])
    assert "health" in memory.get_memory(id=ids[0])["sensitivity"]
