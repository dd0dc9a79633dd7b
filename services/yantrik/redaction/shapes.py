"""Secrets that are known by their own shape: provider keys, JWTs and private key blocks."""

import re
from collections.abc import Iterator

from yantrik.redaction.patterns import Finding, Lazy, mentions
from yantrik.redaction.values import is_random

_LONG_RUN = Lazy(r"[!-~]{16}")
# A key starts a word, or follows an escape such as \n or %3D.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"


def _key(kind: str, cues: str, shape: str) -> tuple[str, tuple[str, ...], Lazy]:
    return kind, tuple(cues.split()), Lazy(f"{_START}(?:{shape})", re.ASCII)


# Where a shape has a group, the rest of the match is context and stays.
_KEYS = (
    _key("aws-key", "AKIA ASIA ABIA ACCA", r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,20}+\b"),
    _key("github-token", "ghp_ gho_ ghu_ ghs_ ghr_", r"gh[pousr]_[A-Za-z0-9]{20}\w*+"),
    _key("github-token", "github_pat_", r"github_pat_\w{22,}+"),
    _key(
        "gitlab-token",
        "glpat- gldt- glrt- glptt- glcbt- glft- gloas- glagent-",
        r"gl(?:pat|dt|rt|ptt|cbt|ft|oas|agent)-[\w-]{20,}+(?:\.\w{2}\.\w{7,}+)?",
    ),
    _key("anthropic-key", "sk-ant-", r"sk-ant-[\w-]{20,}+"),
    _key("openai-key", "sk-", r"sk-(?:proj|svcacct|admin)-[\w-]{20,}+"),
    _key("google-key", "AIza GOCSPX-", r"AIza[\w-]{30,}+|GOCSPX-[\w-]{20,}+"),
    _key("google-token", "ya29. 1//0", r"ya29\.(?:\w\.)?[\w-]{20,}+|1//0[\w-]{40,}+"),
    _key("slack-token", "xox xapp-", r"(?:xox[a-z](?:\.xox[a-z])?|xapp)-[A-Za-z0-9-]{16,}+"),
    _key("stripe-key", "k_live_ k_test_", r"[sr]k_(?:live|test)_[A-Za-z0-9]{10,}+"),
    _key("stripe-key", "whsec_", r"whsec_[A-Za-z0-9+/=]{20,}+"),
    _key("huggingface-token", "hf_ api_org_", r"(?:hf|api_org)_[A-Za-z0-9]{28,}+"),
    _key("yantrik-token", "ymt_", r"ymt_[0-9a-f]{32,}+"),
    _key("npm-token", "npm_", r"npm_[A-Za-z0-9]{30,}+"),
    _key("pypi-token", "pypi-Ag", r"pypi-Ag[\w-]{30,}+"),
    _key("sendgrid-key", "SG.", r"SG\.[\w-]{16,32}+\.[\w-]{16,}+"),
    _key("telegram-token", ":AA", r"(?:bot)?(\d{8,12}+:AA[\w-]{30,}+)"),
    _key("private-key", "AGE-SECRET-KEY-", r"AGE-SECRET-KEY-1[A-Z0-9]{40,}+"),
    _key(
        "webhook",
        "hooks.slack.com",
        r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,}+)",
    ),
    _key("webhook", "/api/webhooks/", r"api/webhooks/\d{10,24}+/([\w-]{30,}+)"),
    _key("jwt", "eyJ", r"(?<![_-])eyJ[\w=-]{8,}+\.[\w=-]{2,}+(?:\.[\w=-]++){0,3}+"),
)
# These prefixes also begin ordinary names (sk-learn-compatible-wrapper): the rest must be random.
_PREFIXED = Lazy(
    _START + r"(sk-|sk_|gsk_|xai-|pplx-|r8_|nvapi-|tvly-|pcsk_|lsv2_|key-|pypi-|do[por]_v1_"
    r"|shp(?:at|ss|ca|pa)_|sq0(?:atp|csp)-|hv[sbr]\.|dckr_pat_|tskey-|lin_api_|ntn_|secret_"
    r"|sbp_|sb_secret_|gl(?:sa|c)_|sntry[su]_|PMAK-|ATATT|dp\.(?:pt|st|sa|ct)\.|pscale_|nfp_"
    r"|figd_|pul-|rubygems_|dapi|NRAK-|xkeysib-|SK(?=[0-9a-f]{32}\b))([\w=-]{20,}+)",
    re.ASCII,
)
_UNBROKEN = Lazy(r"[A-Za-z0-9]{14,}+")
_TOKEN_CHARACTERS = Lazy(r"[\w.=-]{23}", re.ASCII)

_PEM_EDGE = Lazy(r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{0,5}")
_GAP = r"(?:\s|\\{1,2}[nr])"
_CUT_BODY = Lazy(
    rf"(?:{_GAP}*+(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,100}}+)*+"
    rf"(?:(?:{_GAP}|[>#\"',])*+[A-Za-z0-9+/=]{{16,}}+)++"
    r"(?:(?:\r?\n|\\n)[A-Za-z0-9+/=]++(?![^\r\n\\\"'.…]))?"
)
# Matched against reversed text, to walk back from an END line whose BEGIN line was cut off.
_BACKWARDS = r"(?:(?!n\\)[A-Za-z0-9+/=])"
_CUT_HEAD = Lazy(rf"(?:\s|n\\)*+{_BACKWARDS}*+(?:(?:\s|n\\)++{_BACKWARDS}{{40,}}+)*+")
_BASE64_LINE = Lazy(r"[A-Za-z0-9+/]{16}")


def find(text: str, lowered: str) -> Iterator[Finding]:
    if "private key" in lowered:
        yield from _private_keys(text)
    if not _LONG_RUN().search(text):
        return
    for kind, cues, pattern in _KEYS:
        if mentions(text, cues):
            for match in pattern().finditer(text):
                yield Finding(*match.span(match.lastindex or 0), kind)
    if _TOKEN_CHARACTERS().search(text):
        yield from _prefixed_keys(text)


def _prefixed_keys(text: str) -> Iterator[Finding]:
    for match in _PREFIXED().finditer(text):
        if match[1] == "key-" and len(match[2]) != 32:
            continue  # cache-key-<commit id>
        if any(map(is_random, _UNBROKEN().findall(match[2]))):
            yield Finding(*match.span(), "openai-key" if match[1] == "sk-" else "api-key")


def _private_keys(text: str) -> Iterator[Finding]:
    edges = list(_PEM_EDGE().finditer(text))
    done = 0
    for edge, following in zip(edges, [*edges[1:], None], strict=False):
        if edge.start() < done:
            continue
        if edge[1] == "END":
            start, end = _start_of_cut_head(text, done, edge.start()), edge.end()
        elif following and following[1] == "END":
            start, end = edge.start(), following.end()
        else:
            body = _CUT_BODY().match(text, edge.end())
            start, end = edge.start(), (body or edge).end()
        if _BASE64_LINE().search(text, start, end):
            yield Finding(start, end, "private-key")
        done = end


def _start_of_cut_head(text: str, floor: int, end: int) -> int:
    head = _CUT_HEAD().match(text[floor:end][::-1])
    return end - (head.end() if head else 0)
