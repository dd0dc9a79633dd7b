r"""Credentials as people type them, and texts that only talk about credentials.

Each line of data/credentials.txt is a model-labelled text, with \n for a line break. «...» marks
what must be redacted, and nothing else may be. «#A9a» is a shape to fill with a capital, a digit
and a small letter, and WORD stands for a word of a wallet's phrase.
"""

import gc
import random
import re
import string
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from yantrik.language.words import word_set
from yantrik.redaction import redact
from yantrik.redaction.patterns import Lazy

LINES = (Path(__file__).parents[1] / "data/credentials.txt").read_text().splitlines()
ESCAPES = {r"\\n": r"\n", r"\n": "\n", r"\t": "\t"}
TEXTS = [re.sub(r"\\\\n|\\[nt]", lambda escape: ESCAPES[escape[0]], line) for line in LINES]
NOUNS = sorted(word_set("otter lamp river copper violin meadow anchor pencil garden silver rocket"))
ALPHABETS = {"A": string.ascii_uppercase, "a": string.ascii_lowercase, "9": "23456"}


def filled(text):
    chance = random.Random(text)

    def shaped(mask):
        return f"«{''.join(chance.choice(ALPHABETS.get(sign, sign)) for sign in mask[1])}»"

    text = re.sub("WORD(?=[^«]*»)(?<!PASSWORD)", lambda _: chance.choice(NOUNS), text)
    return re.sub("«#([^»]+)»", shaped, text)


def test_exactly_the_marked_values_are_redacted():
    wrong = {}
    for text in map(filled, TEXTS):
        taken = []
        result = redact(re.sub("[«»]", "", text), taken).text
        shown = re.sub(r"\[redacted: [a-z-]+]", "█", result)
        values = {secret.value for secret in taken}
        if (shown, values) != (re.sub("«[^»]*»", "█", text), set(re.findall("«([^»]*)»", text))):
            wrong[text] = result
        assert redact(result) == (result, ())
    assert wrong == {}
    assert 300 < sum("«" in text for text in TEXTS) < len(TEXTS) - 150


def test_each_sort_of_credential_has_its_own_kind():
    kinds = {kind for text in TEXTS for kind in redact(re.sub("[«»]", "", filled(text))).kinds}
    sorts = "password secret recovery-code totp-seed wallet-phrase card security-answer"
    assert kinds == word_set(sorts)


def test_every_pattern_compiles():
    patterns = [found for found in gc.get_objects() if type(found) is Lazy]
    assert len([pattern() for pattern in patterns]) > 100


PIECES = sorted({piece for text in TEXTS for piece in re.findall(r"[^\s«»]+|\s", text)})


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(TEXTS), st.lists(st.sampled_from(PIECES), max_size=4), st.data())
def test_a_text_cut_and_mixed_anyhow_settles(text, pieces, data):
    text = re.sub("[«»]", "", filled(text))
    cut = data.draw(st.integers(0, len(text)))
    once = redact(text[:cut] + " ".join(pieces) + data.draw(st.sampled_from(["", text[cut:]]))).text
    assert redact(once) == (once, ())
