"""The two models that label a text: the screen, and for a doubtful text the judge as well."""

from dataclasses import dataclass

from yantrik.memory.text.labels import screen
from yantrik.memory.text.labels.screen import Odds
from yantrik.models.judge import ABOUT_ONE_TEXT, Judge
from yantrik.models.runtime import Embedder
from yantrik.models.tables import Floats

_SHARE_OF_THE_JUDGE = 0.4


@dataclass(frozen=True)
class Reader:
    embedder: Embedder
    judge: Judge

    def screened(self, text: str, vector: Floats | None = None) -> Odds:
        """Return the screen's odds by words and meaning. Pass `vector` if it is known."""
        if not self.embedder.is_default:
            return screen.odds(text)
        vector = self.embedder.passages(text)[0] if vector is None else vector
        return screen.odds(text, vector if self.embedder.reads_as(text, vector) else None)

    def is_english(self, text: str, vector: Floats | None = None) -> bool:
        embedder = self.embedder
        if vector is not None and not vector.any():  # it awaits its vector
            vector = None
        if not embedder.is_english(text, vector):
            return False
        return self.judge.knows_the_words(text) if embedder.literacy.is_multilingual else True

    def closer_look(self, text: str, first: Odds, vector: Floats | None = None) -> Odds:
        """Average the first odds with the judge's, which reads only English."""
        if not self.is_english(text, vector):
            return first
        second = dict(zip(ABOUT_ONE_TEXT, self.judge.describe([text])[0].tolist(), strict=True))
        return {
            name: odds + _SHARE_OF_THE_JUDGE * (second.get(name, odds) - odds)
            for name, odds in first.items()
        }
