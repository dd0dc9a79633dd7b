"""What a model's vocabulary says about whether it can read a text.

An English model spells "паспорт" out letter by letter, and "Wo ist mein Reisepass" in scraps.
All such texts get similar vectors, so their similarity and a reranker's verdict mean nothing.
"""

import re
import unicodedata
from collections import Counter

from tokenizers import Tokenizer

_TOKENS_OF_A_KNOWN_SCRIPT = 500  # English BERT has fewer in every script but Latin
_SCRIPTS_OF_A_MULTILINGUAL_MODEL = 3
_READ_CHARACTERS = 600
_COMMONEST = 100  # words
# A language's short words are its common ones. "el" and "ist" are English tokens, but rare ones.
_WORST_RANK_BY_LENGTH = {2: _COMMONEST, 3: 1000, 4: 5000}

_CODE = re.compile(r"```.*?(?:```|$)|`[^`]*`", re.DOTALL)
# Leaves out identifiers, paths, options, tags and contractions.
_PLAIN_WORD = re.compile(r"(?<![\w/.@$=<-])(?<!\w\w['’])[^\W\d_]{2,}(?![\w/@=(]|[.-]\w|['’]t\b)")

# A bland sentence in eleven languages. If a model cannot read a language, every text in it gets
# a vector close to that sentence's. If it can, the sentence is as unrelated as any other.
FOREIGN_SENTENCES = (
    "Das ist nicht das, was wir uns von ihnen gewünscht haben",
    "Ce n'est pas ce que nous attendions de leur part",
    "No es lo que esperábamos de ellos en el fondo",
    "Non è quello che ci aspettavamo da loro",
    "Não é o que nós esperávamos deles",
    "Dat is niet wat wij van hen hadden verwacht",
    "Det är inte vad vi hade väntat oss av dem",
    "To nie jest to, czego się po nich spodziewaliśmy",
    "Onlardan beklediğimiz şey bu değildi",
    "Se ei ole sitä, mitä me heiltä odotimme",
    "Itu bukan yang kami harapkan dari mereka",
)


class Literacy:
    def __init__(self, tokenizer: Tokenizer | None) -> None:
        """With no tokenizer, the model reads every language."""
        self._scripts: set[str] | None = None
        self._ranks: dict[str, int] = {}  # a vocabulary lists its words from the commonest down
        if tokenizer is None:
            return
        # Decoding a token twice shows whether it starts a word: "key key", but "inging".
        pairs = tokenizer.decode_batch([[n, n] for n in range(tokenizer.get_vocab_size())])
        tokens = [pair.split() for pair in pairs if pair.strip()]
        counts = Counter(_script(token[-1][-1]) for token in tokens)
        self._scripts = {s for s, n in counts.items() if s and n >= _TOKENS_OF_A_KNOWN_SCRIPT}
        if len(self._scripts) < _SCRIPTS_OF_A_MULTILINGUAL_MODEL:
            for first, *second in tokens:
                if second and len(first) > 1 and first.isalpha():
                    self._ranks.setdefault(first.lower(), len(self._ranks))

    @property
    def is_multilingual(self) -> bool:
        return not self._ranks

    def knows_the_script(self, text: str) -> bool:
        """Whether most of the text, by its bytes, is in scripts that the model has words in."""
        if self._scripts is None or (text.isascii() and "LATIN" in self._scripts):
            return True
        sizes = Counter[bool]()
        for character, count in Counter(_start(text)).items():
            if script := _script(character):
                sizes[script in self._scripts] += count * len(character.encode())
        return sizes[True] >= sizes[False]

    def doubt(self, text: str) -> float:
        """Return how far the text's unknown words outweigh its common ones, or 0 if they do not.

        A very common word such as "the" counts 2 for the text, and a short unknown one such as
        "ist" counts 3 against it, so the two together give a doubt of 1.
        """
        if self.is_multilingual:  # such a model spells out words in all its languages
            return 0
        words = set(_PLAIN_WORD.findall(_CODE.sub(" ", _start(text))))
        return max(-sum(map(self._evidence, words)), 0)

    def _evidence(self, word: str) -> float:
        """Return roughly the log odds that a text with this word is in the model's language."""
        rank = self._ranks.get(word.lower())
        if rank is not None and rank < _WORST_RANK_BY_LENGTH.get(len(word), len(self._ranks)):
            return 2 if rank < _COMMONEST else 1
        if not word.islower():  # it may be a name
            return -0.5
        return -3 if len(word) < 4 or not word.isascii() else -1.5


def is_latin(text: str) -> bool:
    """Whether most of the text's letters, by their bytes, are Latin."""
    letters = () if text.isascii() else filter(str.isalpha, _start(text))
    return sum(len(c.encode()) * (1 if _script(c) == "LATIN" else -1) for c in letters) >= 0


def has_words(text: str) -> bool:
    """Whether there is more to the text than emoji, signs and single letters."""
    return _PLAIN_WORD.search(text) is not None or not is_latin(text)


def _start(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:_READ_CHARACTERS])


def _script(character: str) -> str:
    """Return the script, such as LATIN, CJK or EMOJI. Digits and punctuation have none."""
    if character.isalpha():
        return unicodedata.name(character, "").partition(" ")[0]
    return "EMOJI" if unicodedata.category(character) == "So" and character >= "\u2600" else ""
