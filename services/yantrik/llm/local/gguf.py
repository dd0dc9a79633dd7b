"""Checking a GGUF file by its header, and reading what its size in RAM depends on."""

import math
import mmap
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from yantrik.llm.errors import ModelError

_PART = re.compile(r"-\d{5}-of-(\d{5})\.gguf$")
_NUMBERS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_STRING, _ARRAY = 8, 9
_MAX_ITEMS = 1 << 22  # the largest vocabularies have an eighth as many
# By a tensor's type: how many weights make a block, and the block's bytes.
_BLOCKS = {
    0: (1, 4), 1: (1, 2), 2: (32, 18), 3: (32, 20), 6: (32, 22), 7: (32, 24), 8: (32, 34),
    10: (256, 84), 11: (256, 110), 12: (256, 144), 13: (256, 176), 14: (256, 210), 30: (1, 2),
}  # fmt: skip
_ONE_BIT_EACH = (8, 1)  # for any other type: the engine then makes the exact check


@dataclass(frozen=True)
class Weights:
    parts: list[Path]
    size: int
    context_tokens: int  # the most that it was trained for
    bytes_per_token: int  # of the attention cache


def parts_of(name: str) -> list[str]:
    """Return the names of all the files of a model, given any one of them."""
    if not (found := _PART.search(name)):
        return [name]
    stem, count = name[: found.start()], found[1]
    return [f"{stem}-{n:05}-of-{count}.gguf" for n in range(1, int(count) + 1)] or [name]


def name_of(file: str) -> str:
    return _PART.sub("", Path(file).name).removesuffix(".gguf")


def inspect(path: Path) -> Weights:
    """Raise ModelError unless this is a whole chat model."""
    parts = list(map(Path, parts_of(str(path))))
    facts, *_ = [_read(part) for part in parts]
    if not any(key.startswith("tokenizer.chat_template") for key in facts):
        raise ModelError(f"{path} has no chat template. Choose an instruct or chat model.")

    def number(key: str, default: int) -> int:
        value = facts.get(f"{facts.get('general.architecture')}.{key}")
        return value if isinstance(value, int) and value > 0 else default

    heads = number("attention.head_count", 32)
    head_size = number("attention.key_length", number("embedding_length", 4096) // heads)
    layers = number("block_count", 32) // number("full_attention_interval", 1)
    # A key and a value, of two bytes a number.
    per_token = 4 * layers * number("attention.head_count_kv", heads) * head_size
    size = sum(part.stat().st_size for part in parts)
    return Weights(parts, size, number("context_length", 4096), per_token)


def _read(path: Path) -> dict[str, Any]:
    try:
        if not path.is_file():
            raise ModelError(f"There is no file {path}. Put it back, or run: yantrik setup local")
        with path.open("rb") as file:
            if file.read(8) not in (b"GGUF\2\0\0\0", b"GGUF\3\0\0\0"):
                raise ModelError(
                    f"{path} is not a GGUF model of version 2 or 3. Give a .gguf file, "
                    "or a hub name such as Qwen/Qwen3-4B-GGUF."
                )
            with mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
                return _Header(content).read()
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.") from None
    except (struct.error, ValueError, KeyError, OverflowError):
        raise ModelError(f"{path} is cut short or damaged. Download it again.") from None


class _Header:
    def __init__(self, content: mmap.mmap) -> None:
        self._content = content
        content.seek(8)

    def read(self) -> dict[str, Any]:
        """Return the metadata, without its lists. Raise ValueError if a tensor lacks bytes."""
        tensors, entries = self._count(), self._count()
        facts = {self._string(): self._value(self._number("I")) for _ in range(entries)}
        end = max((self._end_of_tensor() for _ in range(tensors)), default=0)
        alignment = int(facts.get("general.alignment") or 32) or 32
        start = self._content.tell() + -self._content.tell() % alignment
        if tensors and start + end > len(self._content):
            raise ValueError
        return facts

    def _end_of_tensor(self) -> int:
        self._string()
        if (dimensions := self._number("I")) > 4:
            raise ValueError
        weights = math.prod(self._number("Q") for _ in range(dimensions))
        per_block, block_bytes = _BLOCKS.get(self._number("I"), _ONE_BIT_EACH)
        return int(self._number("Q") + weights // per_block * block_bytes)

    def _value(self, kind: int) -> Any:
        if kind == _STRING:
            return self._string()
        if kind != _ARRAY:
            return self._number(_NUMBERS[kind])
        kind, count = self._number("I"), self._count()
        if kind == _STRING:
            for _ in range(count):
                self._content.seek(self._number("Q"), 1)
        else:
            self._content.seek(count * struct.calcsize(_NUMBERS[kind]), 1)
        return None

    def _string(self) -> str:
        return self._content.read(self._count()).decode(errors="replace")

    def _count(self) -> int:
        if (count := int(self._number("Q"))) > _MAX_ITEMS:
            raise ValueError
        return count

    def _number(self, code: str) -> Any:
        return struct.unpack(f"<{code}", self._content.read(struct.calcsize(code)))[0]
