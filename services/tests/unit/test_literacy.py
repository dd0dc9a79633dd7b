import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from yantrik.host.paths import locate
from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.models import library
from yantrik.models.literacy import Literacy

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
]
ENGLISH = [
    "Where is my passport?",
    "pnpm lockfile",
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
    folder = library.need(DEFAULT_EMBEDDER, "embedder", locate()).folder
    return Literacy(Tokenizer.from_file(str(folder / library.TOKENIZER)))


def test_an_english_model_reads_english_with_any_names_and_nothing_else(english):
    assert [text for text in FOREIGN + ENGLISH if english.reads(text)] == ENGLISH


def test_two_texts_are_read_only_if_each_is_and_small_doubts_add_up(english):
    assert not english.reads("Where is my passport?", "Ёлка стоит в гараже")
    short = "Wann kommt Oma?", "Der Hund schnarcht"
    assert all(map(english.reads, short))
    assert not english.reads(*short)


def test_a_model_with_words_in_several_scripts_reads_those_and_any_latin_language():
    alphabets = [
        "abcdefghijklmnopqrstuvwxyz",
        "абвгдежзиклмнопрстуфхцчшя",
        "αβγδεζηθικλμνξοπρστυφχψω",
    ]
    words = [a + b for letters in alphabets for a in letters for b in letters]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "aa"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    reads = Literacy(tokenizer).reads
    assert reads("Где мой паспорт?", "Πού είναι;", "¿Dónde está mi pasaporte?")
    assert not reads("我的护照在哪里？")
