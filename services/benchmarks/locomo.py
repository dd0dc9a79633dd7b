"""Reading LoCoMo (Maharana et al., 2024; CC BY-NC 4.0) from a path. None of it is kept here."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from yantrik.errors import YantrikError

TOP_K = 10
_ANSWERABLE = (1, 2, 3, 4)


@dataclass(frozen=True)
class Question:
    text: str
    evidence: frozenset[str]

    def score(self, refs: Sequence[str]) -> float:
        """The share of the evidence among the first hits."""
        return len(self.evidence.intersection(refs[:TOP_K])) / len(self.evidence)


@dataclass(frozen=True)
class Conversation:
    name: str
    turns: list[dict[str, str]]  # `remember` arguments
    questions: list[Question]


def load(path: Path) -> list[Conversation]:
    try:
        return [_conversation(sample) for sample in json.loads(path.read_bytes())]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise YantrikError(
            f"{path} is no LoCoMo file ({error}). Use data/locomo10.json of snap-research/LoCoMo."
        ) from error


def _conversation(sample: dict[str, Any]) -> Conversation:
    talk, turns = sample["conversation"], []
    for session in (key for key, value in talk.items() if isinstance(value, list)):
        at = datetime.strptime(talk[f"{session}_date_time"], "%I:%M %p on %d %B, %Y").replace(
            tzinfo=UTC
        )
        for turn in talk[session]:
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            text = f"{turn['speaker']}: {turn['text']}{photo}"
            turns.append(
                {"text": text, "at": at.isoformat(), "session": session, "ref": turn["dia_id"]}
            )
    refs = {turn["ref"] for turn in turns}
    questions = [
        Question(entry["question"], evidence)
        for entry in sample["qa"]
        if entry["category"] in _ANSWERABLE and (evidence := _turns_named(entry) & refs)
    ]
    return Conversation(sample["sample_id"], turns, questions)


def _turns_named(entry: dict[str, Any]) -> frozenset[str]:
    """A few labels hold several ids in one string."""
    return frozenset(re.findall(r"D\d+:\d+", " ".join(entry["evidence"])))
