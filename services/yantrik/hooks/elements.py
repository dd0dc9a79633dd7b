"""Removing the elements that a tool wraps around its own additions to a prompt.

Tools keep inventing names, so an element is judged by its form. Given

    <ide_opened_file>The user opened a.py</ide_opened_file> Wrap each List<T> in a <div>

the first element goes: it is closed, and no HTML element has such a name. The other tags stay.
"""

import re

from yantrik.hooks.private_marks import rejoined

_TAG = r"<(/?)([A-Za-z][\w:-]*+)(?:\s[^<>]*+)?+/?>"
_CODE = r"```(?s:.*?)```|`[^`\n]++`"
_HOLDS_THE_REQUEST = r"(?i)user[-_]?(?:query|message|request|input|prompt)"
_OUR_BRIEFING = "yantrik-briefing"  # it stays, so that the service rejects the text as an echo
_LEAST_WORDS = 4  # fewer are a label, as in <my-button>Save</my-button>
_HTML = frozenset(
    """a article aside b blockquote body button code dd details dialog div dl dt em figure footer
    form h1 h2 h3 h4 h5 h6 head header html i kbd label li main nav ol option p pre script section
    select slot small span strong style table tbody td template textarea th thead title tr u ul
    svg""".split()  # noqa: SIM905
)


def without_wrappers(text: str) -> str:
    """Return the text without injected elements. Code in backticks is left alone."""
    if "<" not in text:
        return text
    closers, token = _closers(text), re.compile(f"{_TAG}|{_CODE}")
    kept, kept_from, position = list[str](), 0, 0
    while tag := token.search(text, position):
        position = tag.end()
        if not tag[2] or tag[2].lower() in _HTML or tag[2] == _OUR_BRIEFING:
            continue
        leads = _starts_a_line(text, kept_from, tag.start())
        if (end := _end_of_wrapper(tag, closers.get(tag.start()), leads)) is not None:
            kept.append(text[kept_from : tag.start()])
            kept_from = position = end
    return rejoined([*kept, text[kept_from:]]) if kept else text


def _closers(text: str) -> dict[int, re.Match[str]]:
    """Map the position of each opening tag to its closing tag."""
    closers, unclosed = {}, dict[str, list[int]]()
    for tag in re.finditer(_TAG, text):
        waiting = unclosed.setdefault(tag[2].lower(), [])
        if not tag[1] and not tag[0].endswith("/>"):
            waiting.append(tag.start())
        elif tag[1] and waiting:
            closers[waiting.pop()] = tag
    return closers


def _end_of_wrapper(tag: re.Match[str], closer: re.Match[str] | None, leads: bool) -> int | None:
    """Return where the injected text ends, or None if the person may have typed this tag."""
    text, name = tag.string, tag[2]
    compound = any(sign in name for sign in "-_:")
    if re.fullmatch(_HOLDS_THE_REQUEST, name) and (closer or tag[1]):
        return tag.end()
    if tag[1]:
        return None
    if closer is None:
        if not (leads and compound) or re.match(" [a-z]|[,.:]", text[tag.end() : tag.end() + 2]):
            return None  # the subject of a sentence: "<user_id> is a UUID"
        return tag.end() if tag[0].endswith("/>") else len(text)
    alone = leads and re.match(r"[ \t]*(?:$|[\n<])", text[closer.end() : closer.end() + 20])
    content = text[tag.end() : min(closer.start(), tag.end() + 500)]
    prose = len(content.split()) >= _LEAST_WORDS
    return closer.end() if "_" in name or alone or (prose and (compound or leads)) else None


def _starts_a_line(text: str, last_cut: int, position: int) -> bool:
    while position > last_cut and text[position - 1] in " \t":
        position -= 1
    return position == last_cut or text[position - 1] == "\n"
