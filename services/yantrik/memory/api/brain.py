"""What the brain asks of the memory. It keeps ids, and comes back here for the words."""

import re
from dataclasses import replace

from pydantic import Field

from yantrik.memory.access.gate import Scope
from yantrik.memory.access.tombstones import Marks
from yantrik.memory.activity import failures
from yantrik.memory.api.arguments import WholeIds
from yantrik.memory.api.search import answer_to
from yantrik.memory.conflicts import checker
from yantrik.memory.core import SERVICE, Call
from yantrik.memory.fixes import lookup
from yantrik.memory.forget import topics
from yantrik.memory.model.records import Memory, highest, now
from yantrik.memory.search import query as queries
from yantrik.memory.search.searcher import search
from yantrik.memory.text import commands, wording
from yantrik.memory.text.sensitivity import classify
from yantrik.memory.text.terms import terms
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.callers import PERSON, WATCH
from yantrik.surface.wire import Json

_REAL = Scope(samples=False)  # the demo's samples raise no notice
_MAX_CONCERNS = 100
_QUOTED_CHARACTERS = 200
_MENDS = re.compile(r"(?i)\b(?:fix(?:e[sd])?|solved?|solution|resolved|workaround|remedy|cured?)\b")
_OF_ANY_ERROR = frozenset(term for term, _ in terms("error failed failure service fatal exception"))


class Words(Arguments):
    parts: list[str] = Field(description="Texts that stand or go together")
    writer: str


class Screening(Zoned):
    texts: list[Words] = Field([], max_length=1000)
    after: str = Field("", description="The `mark` of the caller's last full screening")
    classify: bool = False
    topic: str | None = Field(None, max_length=500, description="As if only this were forgotten")


class Ids(Zoned):
    ids: WholeIds = Field(max_length=10_000)


class Known(Zoned):
    known: WholeIds = Field([], description="Ids that it gave before, which stay if they hold")


class Sought(Zoned):
    question: str | None = Field(None, description="The id of an unanswered question")
    failure: str | None = Field(None, description="Or that of a command that keeps failing")
    name: str = Field("", max_length=256, description="Or what has an error")
    lines: list[str] = Field([], max_length=20, description="And what it logged")


@action(Grade.SAFE, WATCH)
def screen(call: Call, args: Screening) -> Json:
    """For another store: each text as it may be kept, with its class, or null if it may not."""
    core, tombstones = call.core, call.core.tombstones
    result = {
        "mark": tombstones.latest,
        "incognito": core.incognito,
        "incognito_at": core.incognito_at,
    }
    if not args.texts:
        return result | {"texts": []}
    if args.topic is None:
        ruled_out = _ruled_out(call, args.texts, tombstones.after(args.after))
    else:
        stone = tombstones.carve(PERSON.name, "topic", [], topics.check(args.topic))
        ruled_out = [_covered(tombstones.marks_of(stone), words) for words in args.texts]
    concealed = core.concealer.texts([part for words in args.texts for part in words.parts])
    kept = [[concealed[part] for part in words.parts] for words in args.texts]
    return result | {
        "texts": [
            None if out else {"parts": parts, "class": args.classify and _class_of(call, parts)}
            for parts, out in zip(kept, ruled_out, strict=True)
        ]
    }


@action(Grade.SAFE, WATCH)
def concerns(call: Call, args: Known) -> Json:
    """The ids of open conflicts, unanswered questions, coming commitments and repeated failures."""
    core = call.core
    checker.settle(core)
    coming = core.commitments.coming(core.library, call.zone, args.known)
    with core.library.reading:
        conflicts = sorted(
            _seeing_all(call).view(_REAL).open_conflicts(), key=lambda c: -c.detected_at
        )
    found: dict[str, list[Json]] = {
        "conflicts": [{"id": c.id, "a": c.a, "b": c.b} for c in conflicts],
        "questions": [{"id": gap.id} for gap in core.gaps.of(PERSON.name)],
        "commitments": [
            {"id": key, "in": span.start.timestamp() - now(), "all_day": span.start < span.end}
            for key, span in coming
        ],
        "failures": [
            {"id": streak.first.id, "times": streak.times}
            for streak in failures.repeated(core.activity)
        ],
    }
    # One that dropped off the end and came back would be told as new.
    known, most = set(args.known), 0 if core.incognito else _MAX_CONCERNS
    chosen = {
        k: sorted(some, key=lambda c: c["id"] not in known)[:most] for k, some in found.items()
    }
    return chosen | {"incognito": core.incognito}


@action(Grade.SAFE, WATCH)
def quote(call: Call, args: Ids) -> Json:
    """The start of each memory, fix, question or failure that is still there, and its filing."""
    core = call.core
    with core.library.reading:
        view = _seeing_all(call).view()
        rows = view.index.catalog.positions(args.ids).values()
        memories = [view.memory(row) for row in rows if view.mask[row]]
        fixes = view.fixes(filter(None, map(view.index.links.fixes.get, args.ids)))
    quotes: dict[str, Json] = {
        m.id: {"text": m.text, "namespace": m.namespace, "class": m.sensitivity} for m in memories
    }
    quotes |= {
        fix.id: {"text": fix.attempt.replace("\n", "; "), "is_fix": True}
        | {"namespace": fix.namespace, "class": fix.sensitivity}
        for fix in fixes
        if fix.outcome == "worked"  # one that has failed since is advice no more
    }
    for run in view.activity(filter(None, map(core.activity.get, args.ids))):
        command = wording.line(commands.read(run.text).main, _QUOTED_CHARACTERS // 3)
        quotes[run.id] = {"text": run.error if command in run.error else f"{command}: {run.error}"}
    asked = (gap for gap in core.gaps.of(PERSON.name) if view.open and gap.id in args.ids)
    quotes |= {gap.id: {"text": gap.text} for gap in asked}
    for found in quotes.values():
        found["text"] = wording.line(found["text"], _QUOTED_CHARACTERS)
    return {"quotes": quotes, "incognito": not view.open}


@action(Grade.SAFE, WATCH)
def look_up(call: Call, args: Sought) -> Json:
    """The id of a memory that answers a question, or of a fix or memory for an error."""
    call = _seeing_all(call)
    if args.failure is not None:
        run = call.core.activity.get(args.failure)
        return {"id": run and _what_worked(call, replace(_REAL, project=run.project), [run.error])}
    if args.question is None:
        return {"id": _fix_for(call, args.name.removesuffix(".service"), args.lines)}
    for gap in call.core.gaps.of(PERSON.name):
        if gap.id == args.question:
            return {"id": answer_to(call, gap.text, Scope(project=gap.project))}
    return {"id": None}


def _seeing_all(call: Call) -> Call:
    """The brain serves the person. It applies a mind's grants when it shows one anything."""
    return replace(call, caller=SERVICE)


def _ruled_out(call: Call, texts: list[Words], newer: Marks) -> list[bool]:
    """What the person says on purpose is stopped only by what they forget afterwards."""
    every, blocklist = call.core.tombstones.marks, call.core.blocklist()
    return [
        _covered(newer, words)
        or (
            words.writer != PERSON.name
            and (_covered(every, words) or any(map(blocklist.match, words.parts)))
        )
        for words in texts
    ]


def _covered(marks: Marks, words: Words) -> bool:
    texts = {*words.parts, " ".join(words.parts)}
    found = (stone for text in texts for stone in marks.covering(text, words.writer))
    return any(stone.binds(words.writer) for stone in found)


def _class_of(call: Call, parts: list[str]) -> str:
    said, embedder = " ".join(parts), call.core.embedder
    text = said.replace("_", " ")
    withheld = ["private"] * call.core.concealer.may_hold_a_value(said)
    found = classify(text, embedder.passages(text), embedder.card.name, embedder.passages)
    return highest(*found, *withheld)


def _what_worked(call: Call, scope: Scope, errors: list[str]) -> str | None:
    with call.core.library.reading:
        view = call.view(scope)
        found = [one.fix for error in errors for one in lookup.find(view, error, search=False)]
    return next((fix.id for fix in found if fix.outcome == "worked"), None)


def _fix_for(call: Call, name: str, lines: list[str]) -> str | None:
    if known := _what_worked(call, _REAL, lines):
        return known
    query = queries.read(call, " ".join([name, *lines]), _REAL)
    hits = search(call, query, _REAL, 10, deep=False)
    return next((hit.memory.id for hit in hits if _fixes(hit.memory, name, lines)), None)


def _fixes(memory: Memory, name: str, lines: list[str]) -> bool:
    """It must tell how to mend something, and repeat a logged line: less of it, with the name."""
    if memory.type != "procedural" and not _MENDS.search(memory.text):
        return False
    said, named = _telling(memory.text), _telling(name)
    share = 0.4 if named and named <= said else 0.8
    errors = (_telling(line) - named for line in lines)
    return any(len(error & said) >= max(share * len(error), 2) for error in errors)


def _telling(text: str) -> set[str]:
    return {term for term, _ in terms(text) if term.isalpha()} - _OF_ANY_ERROR
