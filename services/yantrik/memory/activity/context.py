"""What an agent is told at an event: the briefing, a few memories, or the known fixes."""

from yantrik.memory.access.gate import Scope
from yantrik.memory.activity import steps
from yantrik.memory.activity.recorder import session_so_far
from yantrik.memory.api import search as searching
from yantrik.memory.api.arguments import Scoped
from yantrik.memory.briefing import text
from yantrik.memory.conflicts import checker
from yantrik.memory.core import Call
from yantrik.memory.fixes import lookup
from yantrik.memory.fixes.lookup import Found
from yantrik.memory.model.records import PROMPT_SOURCE, Activity, FixOutcome
from yantrik.memory.search import query as queries
from yantrik.memory.search import relevance
from yantrik.memory.search.query import Query
from yantrik.memory.search.searcher import Hit, note_use, search
from yantrik.memory.text import commands, wording
from yantrik.memory.text.terms import normalise
from yantrik.redaction.echo import BRIEFING_CLOSE, BRIEFING_OPEN

_MAX_MEMORIES = 3
_SURE_LIKENESS, _SURE_WITH_A_WORD = 0.5, 0.33  # chosen on the tuning half in benchmarks/hooks.py
_MAX_FIXES = 3  # under each heading
_QUERY_CHARACTERS = 500
_STEPS_CHARACTERS = 400
_NOTES_CHARACTERS = 4000
_HEADINGS: dict[FixOutcome, str] = {
    "worked": "Worked:",
    "did_not_work": "Did not work, so do not repeat:",
    "unverified": "Unverified, with no known outcome:",
}


def at(call: Call, event: Activity) -> str:
    if event.kind == "session_start":
        return _briefing(call, event)
    return _memories(call, event) if event.kind == "prompt" else _fixes(call, event)


def saved_up_for(call: Call, prompt: Activity) -> str:
    """For a tool that takes context only with a prompt: what it missed since its last one."""
    last = call.core.sessions.last_prompt(prompt)
    runs = {steps.identity(e): e for e in session_so_far(call, prompt) if e.kind == "command"}
    failing = [run for run in runs.values() if run.error and run.at > (last or 0)]
    parts = [
        _briefing(call, prompt) if last is None else "",
        _fixes(call, max(failing, key=lambda run: run.at)) if failing else "",
        _memories(call, prompt),
    ]
    return "\n".join(filter(None, parts))


def _briefing(call: Call, event: Activity) -> str:
    told = searching.briefing.run(call, Scoped(project=event.project))
    notes = told.get("machine_notes", "").strip()[:_NOTES_CHARACTERS].replace("</", "< /")
    own = f"{BRIEFING_OPEN}\nThe person's own notes (MACHINE.md):\n{notes}\n{BRIEFING_CLOSE}"
    return "\n".join(filter(None, [own if notes else "", told["text"]]))


def _memories(call: Call, prompt: Activity) -> str:
    """Without the reranker, for which a hook does not wait."""
    if not prompt.text:
        return ""
    checker.settle(call.core)
    scope = Scope(project=prompt.project, samples=False)
    query = queries.read(call, prompt.text[:_QUERY_CHARACTERS], scope)
    found = search(call, query, scope, 2 * _MAX_MEMORIES, deep=False)
    bearing = relevance.keep(found, lambda hit: _bears_on(hit, query))
    sure = [hit for hit in bearing if _is_news(hit, prompt)][:_MAX_MEMORIES]
    note_use(call, sure)
    lines = [f"- {text.line_of(hit.memory, hit.shown)}" for hit in sure]
    return text.wrap(["Memories that bear on this prompt:", *lines]) if lines else ""


def _bears_on(hit: Hit, query: Query) -> bool:
    """A prompt is seldom a question, so the confidence that `answer` gives does not fit it."""
    shares_a_word = len(hit.ranked.lacking) < len(set(query.words.values()))
    plain_fact = hit.memory.source != PROMPT_SOURCE or not hit.memory.provisional
    least = _SURE_WITH_A_WORD if shares_a_word and plain_fact else _SURE_LIKENESS
    return hit.ranked.likeness >= least


def _is_news(hit: Hit, prompt: Activity) -> bool:
    memory = hit.memory
    just_said = memory.source == PROMPT_SOURCE and memory.session == prompt.session
    return not just_said and normalise(memory.text) != normalise(prompt.text)


def _fixes(call: Call, run: Activity) -> str:
    if not run.error or not (command := commands.read(run.text).main):
        return ""
    with call.core.library.reading:
        view = call.view(Scope(project=run.project, samples=False))
        found = lookup.find(view, run.error, search=run.status is not None)
    found = [one for one in found if not lookup.is_another_bug(run.error, command, one.fix)]
    if not found:
        return ""
    which = "This error" if found[0].match == "same" else "A similar error"
    lines = [f"{which} was met before: {wording.line(found[0].fix.error, 300)}"]
    for outcome, heading in _HEADINGS.items():
        some = [one for one in found if one.fix.outcome == outcome][:_MAX_FIXES]
        lines += [heading] * bool(some) + [f"- {_line(call, one)}" for one in some]
    return text.wrap(lines)


def _line(call: Call, found: Found) -> str:
    fix, shown = found.fix, lookup.shown(call, found.fix)
    attempt = wording.line(fix.attempt.replace("\n", "; "), _STEPS_CHARACTERS)
    commit = f" [commit {wording.line(shown['commit'], 120)}]" if shown["commit"] else ""
    tally = f"worked {fix.successes} of {fix.attempts}"
    notes = [tally] * (fix.outcome != "unverified") + [f"id {fix.id[:8]}"]
    return f"{attempt}{commit} {text.origin(shown['at'], fix.writer, *notes)}"
