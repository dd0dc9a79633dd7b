"""Pydantic's errors as sentences that name the key and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError


def explain(error: ValidationError, model: type[BaseModel], noun: str) -> str:
    """Return a sentence for each of the first few errors, without values, which may be secret."""
    sentences = []
    for finding in error.errors()[:5]:
        place = [str(part)[:60] for part in finding["loc"]]
        key = ".".join(place)
        if finding["type"] == "extra_forbidden":
            hint = suggest(place[-1], _keys_at(model, place[:-1]))
            sentences.append(f"Unknown {noun} {key!r}. {hint}")
        elif finding["type"] == "missing":
            sentences.append(f"The {noun} {key!r} is missing. Add it.")
        else:
            cause = finding["msg"].removeprefix("Value error, ").rstrip(".")
            subject = f"{noun} {key!r}" if key else f"{noun}s"
            sentences.append(f"Bad {subject}: {cause[0].lower()}{cause[1:]}.")
    return " ".join(sentences)


def lower(value: object) -> object:
    """Normalise a choice that may be typed in any case."""
    return value.strip().lower() if isinstance(value, str) else value


def suggest(word: str, known: Iterable[str]) -> str:
    choices = sorted(known)
    if close := get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Use one of: {', '.join(choices)}." if choices else "Remove it."


def _keys_at(model: type[BaseModel], place: list[str]) -> list[str]:
    inner: Any = model
    for key in place:
        if get_origin(inner) is dict:  # whose keys are names that the person chose
            inner = get_args(inner)[1]
        else:
            inner = getattr(getattr(inner, "model_fields", {}).get(key), "annotation", None)
    return list(getattr(inner, "model_fields", ()))
