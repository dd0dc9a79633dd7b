"""markdown-it-py, set up to find blocks only, quickly and in linear time."""

import re
from collections.abc import Callable
from itertools import accumulate

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

Rule = Callable[[StateBlock, int, int, bool], bool]
_MAX_NESTING = 64  # the library silently skips what lies deeper than 100
_TABLE_TAG = re.compile(r"<table[\s>]", re.IGNORECASE)


def parse(text: str) -> list[Token]:
    """Index the lines here: the library does it a character at a time, in half of its run."""
    lines = text.split("\n")
    state = StateBlock("", _PARSER, {}, [])
    state.src, state.lineMax = f"{text}\n", len(lines)
    state.bMarks = list(accumulate((len(line) + 1 for line in lines), initial=0))
    state.eMarks = [*(start - 1 for start in state.bMarks[1:]), len(state.src)]
    indents = [line[: len(line) - len(line.lstrip())] for line in [*lines, ""]]
    state.tShift = [len(indent) for indent in indents]
    state.sCount = [len(indent.expandtabs(4)) for indent in indents]
    state.bsCount = [0] * len(indents)
    _PARSER.block.tokenize(state, 0, state.lineMax)
    return state.tokens


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _take(state: StateBlock, kind: str, start: int, end: int) -> None:
    token = state.push(kind, "", 0)
    token.map, state.line = [start, end], end
    token.content = "\n".join(_line(state, number) for number in range(start, end))


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep a table as one token. The library's own would lose cells beyond the header's count."""
    found = "|" in _line(state, start) and rules_block.table(state, start, end, True)
    if found and not silent:
        after = (n for n in range(start + 2, end) if "|" not in _line(state, n))
        _take(state, "table", start, next(after, end))
    return found


def _html_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep an HTML table as one token. One that is never closed ends at the next heading."""
    found = bool(_TABLE_TAG.match(state.src, state.bMarks[start] + state.tShift[start]))
    if found and not silent:
        after = start + 1
        while after < end and "</table>" not in _line(state, after - 1).lower():
            if _line(state, after).startswith("#"):
                break
            after += 1
        _take(state, "html_table", start, after)
    return found


def _quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """End a quote at the first line without ">". Looking further would take quadratic time."""
    if not silent:
        end = next((n for n in range(start, end) if not _line(state, n).startswith(">")), end)
    return rules_block.blockquote(state, start, end, silent)


_RULES: dict[str, Rule] = {
    **dict.fromkeys("0123456789+", rules_block.list_block),
    **dict.fromkeys("-*", lambda *at: rules_block.hr(*at) or rules_block.list_block(*at)),
    **dict.fromkeys("`~", rules_block.fence),
    **{"#": rules_block.heading, ">": _quote, "_": rules_block.hr, "<": _html_table},
}


def _marked_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Try only the rule that the line's first character calls for."""
    if state.level >= _MAX_NESTING:
        return False
    rule = _RULES.get(state.src[state.bMarks[start] + state.tShift[start]])
    return bool(rule and rule(state, start, end, silent)) or _table(state, start, end, silent)


def _underlined(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Only one line can be a heading. After several, "---" was meant as a divider."""
    is_underlined = _line(state, start + 1).startswith(("=", "-"))
    return is_underlined and rules_block.lheading(state, start, min(end, start + 2), silent)


_PARSER = MarkdownIt("zero", {"maxNesting": 100}).enable(["code", "lheading"])
_PARSER.block.ruler.at("lheading", _underlined)
_PARSER.block.ruler.after("code", "marked", _marked_block, {"alt": ["paragraph"]})
_PARSER.block.ruler.enable("hr")
_PARSER.block.ruler.at("hr", rules_block.hr, {"alt": ["list"]})
