import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from yantrik.host.paths import locate
from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.models import library
from yantrik.models.literacy import Literacy
from yantrik.models.runtime import Embedder

FOREIGN = [
    "Где мой паспорт?",
    "паспорт",
    "我的护照在哪里？",
    "أين جواز سفري؟",
    "मेरा पासपोर्ट कहाँ है?",
    "Πού είναι το διαβατήριό μου;",
    "여권은 어디에 있나요?",
    "🎄🚗",
    "Wo ist mein Reisepass?",
    "¿Dónde está mi pasaporte?",
    "Où est mon passeport ?",
    "Gdzie jest mój paszport?",
    "Waar ligt mijn paspoort?",
    "Die Verteidigung der Mannschaft gab nur 308 Punkte ab und belegte damit den sechsten Platz",
]
ENGLISH = [
    "Where is my passport?",
    "pnpm lockfile",
    "ssh nas via vpn",
    "npm run dev",
    "gym mon wed fri",
    "I don't eat pork",
    "OPS-4471",
    "src/yantrik/memory/gate.py",
    "Siobhán Ní Mhurchú lives in Dún Laoghaire",
    "Where does Krzysztof Wójcik work?",
    "Run `kubectl rollout undo deploy/api --to-revision=3`",
    "My neighbour Иван has the spare key",
    "The deploy went fine 🎉",
    "I can't find Jo's keys",
]


@pytest.fixture(scope="module")
def english():
    return Embedder(library.need(DEFAULT_EMBEDDER, "embedder", locate()))


def test_an_english_model_reads_english_with_any_names_and_nothing_else(english):
    assert [text for text in FOREIGN + ENGLISH if english.reads(text)] == ENGLISH


def test_several_texts_are_read_only_if_each_is(english):
    assert english.reads(*ENGLISH)
    assert not english.reads("Where is my passport?", "Ёлка стоит в гараже")


def test_a_model_with_words_in_several_scripts_reads_those_and_any_latin_language():
    alphabets = [
        "abcdefghijklmnopqrstuvwxyz",
        "абвгдежзиклмнопрстуфхцчшя",
        "αβγδεζηθικλμνξοπρστυφχψω",
    ]
    words = [a + b for letters in alphabets for a in letters for b in letters]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "aa"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    literacy, known = Literacy(tokenizer), ("Где мой паспорт?", "Πού είναι;", "¿Dónde está?")
    assert all(map(literacy.knows_the_script, known))
    assert not any(map(literacy.doubt, known))
    assert not literacy.knows_the_script("我的护照在哪里？")
