import pytest

from yantrik.memory.text.duplicates import are_duplicates
from yantrik.memory.text.terms import digest

DIFFERENT = [
    ("Delete a branch with git branch -d", "Delete a branch with git branch -D"),
    ("The photos are in /mnt/Data", "The photos are in /mnt/data"),
    ("The laser is rated 5 mW", "The laser is rated 5 MW"),
    ("The link does 100 Mb a second", "The link does 100 MB a second"),
    ("The cap is 5Gb", "The cap is 5GB"),
    ("Build it with docker build .", "Build it with docker build"),
    ("Go up with cd ..", "Go up with cd ."),
    ("Leave vim with :q!", "Leave vim with :q"),
    ("In vim, press G to jump", "In vim, press g to jump"),
    ("The column is userId", "The column is userid"),
    ("The rules are in Rules.mk", "The rules are in rules.mk"),
    ("Set HTTP_PROXY for the build", "Set http_proxy for the build"),
    ("Run `git switch Main` first", "Run `git switch main` first"),
    ("The date format is %M", "The date format is %m"),
    ("Go there with cd Documents", "Go there with cd documents"),
    ("Set DEBUG to 1", "Set debug to 1"),
    ("Die Maße stehen im Plan", "Die Masse stehen im Plan"),
]
SAME = [
    ("The spare key is in the shed.", "the spare  key is in the SHED"),
    ("I live in Rome!", "i live in rome"),
    ("A backup runs at 5 in the morning", "a backup runs at 5 In the morning."),
    ("The Wi-Fi is slow (says Ada)", "the wi-fi is slow (says ada)"),
    ("Heron uses PostgreSQL", "heron uses postgresql"),
    ("The photos are in /mnt/data.", "the photos are in /mnt/data"),
    ("Run `make test`.", "run `make test`"),
    ("The café isn’t open...", "The cafe\u0301 isn't open"),
    ("The audit is on 5 March", "the audit is on 5 march"),
    ("Die Straße ist gesperrt", "DIE STRASSE IST GESPERRT"),
    ("钥匙在车库里。", "钥匙在车库里"),
]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_case_spacing_and_a_final_stop_do_not_count_in_prose(one, other):
    assert are_duplicates(one, other)
    assert digest(one) == digest(other)


def test_case_and_stops_count_in_what_a_machine_reads(memory):
    for one, other in DIFFERENT:
        assert memory.store(one, force=True) != memory.store(other, force=True)
        assert memory.remember(text=other, force=True)["outcome"] == "duplicate"
    flags = [
        memory.relate_entities(subject="ls", predicate="takes", object=o) for o in ("-a", "-A")
    ]
    assert [result["outcome"] for result in flags] == ["stored", "stored"]
    memory.store("Heron lists its files with ls -a")
    assert memory.end_session(summary="Heron lists its files with ls -A.")["stored"]


def test_correcting_a_memory_to_the_text_of_another_says_what_became_of_it(machine):
    shed = machine.memory.store("The ladder is in the shed")
    porch = machine.memory.store("The cat sleeps in the porch")
    said = machine.run("correct", shed, "The cat sleeps in the porch").stdout
    assert f"{porch[:8]}, says this already, so it now replaces {shed[:8]}" in said
    assert len(machine.memory.history(id=porch)["revisions"]) == 2


def test_vowel_marks_and_tatweel_are_ignored_by_search_and_forgetting(memory):
    cases = {
        "مُحَمَّد يعمل في المكتبة": "محمد",
        "الاجتمـــاع يوم الخميس": "الاجتماع",
        "السيارة عند خالد": "خَالِد",
        "שָׁלוֹם גר בחיפה": "שלום",
        "Ключ от замка́ в гараже, а за́пасной потерян": "запасной",
    }
    for text in cases:
        memory.store(text)
    for text, word in cases.items():
        first = memory.recall(query=word)["hits"][0]
        assert first["text"] == text
        assert any(why.startswith("words") for why in first["why"])
        matches = memory.forget_topic(topic=word, closeness=1)["matches"]
        assert [match["text"] for match in matches] == [text]
