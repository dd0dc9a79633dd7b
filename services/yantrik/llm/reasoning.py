"""A model's reasoning, which its server may want back with the results of the tool calls.

DeepSeek and Kimi use `reasoning_content`, Ollama and vLLM `reasoning`, OpenRouter
`reasoning_details`, and Gemini `extra_content`. A server gets back only the fields that it sent.
"""

from yantrik.surface.wire import Json

FIELDS = ("reasoning_content", "reasoning_details", "extra_content", "reasoning")
_TEXTS = ("text", "summary")  # what an entry of reasoning_details has in pieces


class Reasoning:
    def __init__(self) -> None:
        self.fields: Json = {}

    def add(self, piece: Json) -> str:
        """Take one piece of a message, and return the thought that it adds."""
        thought = ""
        for name in FIELDS:
            value = piece.get(name)
            if isinstance(value, str) and isinstance(self.fields.get(name, ""), str):
                self.fields[name] = self.fields.get(name, "") + value
                thought = thought or value
            elif isinstance(value, list) and isinstance(self.fields.setdefault(name, []), list):
                added = "".join(_add_detail(self.fields[name], detail) for detail in value)
                thought = thought or added
            elif isinstance(value, dict):
                self.fields[name] = value
        return thought


def _add_detail(details: list[object], piece: object) -> str:
    """Join the pieces of one block, since its signature is that of the whole text.

    {"text": "a"}, {"text": "b"} and {"signature": "s"} become {"text": "ab", "signature": "s"}.
    """
    if not isinstance(piece, dict):
        return ""
    texts = {name: piece[name] for name in _TEXTS if isinstance(piece.get(name), str)}
    last = details[-1] if details else None
    if isinstance(last, dict) and _continues(piece, last):
        joined = {name: f"{last.get(name) or ''}{text}" for name, text in texts.items()}
        last |= {name: value for name, value in piece.items() if value} | joined
    else:
        details.append(dict(piece))
    return "".join(texts.values())


def _continues(piece: Json, last: Json) -> bool:
    is_whole = "data" in piece or last.get("signature")  # an encrypted block comes in one piece
    return not is_whole and all(piece.get(key) == last.get(key) for key in ("type", "index"))
