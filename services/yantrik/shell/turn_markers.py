"""Removing chat-template markers, such as <|im_start|>, by which a text could fake a turn."""

import re

_TAGS = (
    r"system(?:[_-](?:prompt|message|reminder|instructions?))?|assistant|developer|human"
    r"|(?:start|end)_of_(?:turn|text|image)|im_(?:start|end)|think(?:ing)?"
    r"|tools|tool[_-](?:calls?|use|code|outputs?|responses?|results?)"
    r"|functions?|function[_-](?:calls?|responses?|results?)|(?:start|end)_function_\w{1,20}"
    r"|invoke|yantrik-[a-z]{1,20}"
)
_ATTRIBUTES = r"""(?:=[\w.-]{1,100}|(?:\s{1,8}[\w-]{1,40}=(?:"[^"<>]*+"|'[^'<>]*+'|[\w.-]++))*+)"""
_NO_TYPE = r"(?!(?<=\w)(?-i:<[A-Z][a-z]++>))"  # as in List<Function>
_MARKERS = re.compile(
    r"<[|｜][\w▁.:/-]{1,64}+[|｜]?>|<\w{1,64}+\|>"
    r"|<</?SYS>>"
    r"|(?-i:</?s>|<[be]os>)"
    r"|(?-i:\[/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_(?:CALLS|RESULTS|CONTENT))\])"
    rf"|{_NO_TYPE}<(?:\s{{0,8}}/\s{{0,8}})?(?:\w{{1,20}}:)?(?:{_TAGS}){_ATTRIBUTES}\s{{0,8}}/?>"
    r"|</parameter>|<parameter(?:=[\w.-]{1,100}| name=\"[\w.-]{1,100}\")>",
    re.IGNORECASE,
)
_MAX_ROUNDS = 8


def strip_turn_markers(text: str) -> str:
    """Remove markers repeatedly: taking <s> out of `<<s>/s>` leaves another, </s>."""
    for _ in range(_MAX_ROUNDS):
        text, found = _MARKERS.subn("", text)
        if not found:
            return text
    # For deeper nesting, use a placeholder around which no new marker can form.
    return _MARKERS.sub("<removed>", text)
