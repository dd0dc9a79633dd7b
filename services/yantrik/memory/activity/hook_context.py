"""What an agent is told at an event: the briefing, a few memories, or the known fixes."""

from dataclasses import dataclass

from yantrik.contracts.memory.records import FixOutcome
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import Scope
from yantrik.memory.activity import steps
from yantrik.memory.activity.recorder import Recorder
from yantrik.memory.briefing.briefer import Briefer
from yantrik.memory.briefing.lines import line_of, origin
from yantrik.memory.briefing.text import wrap
from yantrik.memory.fixes import lookup
from yantrik.memory.fixes.lookup import Found
from yantrik.memory.ingest.inputs import as_project
from yantrik.memory.model.records import PROMPT_SOURCE, Activity, Fix
from yantrik.memory.search import relevance
from yantrik.memory.search.hits import Hit
from yantrik.memory.search.query import Query
from yantrik.memory.search.searcher import Searcher
from yantrik.memory.text import commands, wording
from yantrik.memory.text.labels import subjects
from yantrik.memory.text.terms import normalise
from yantrik.models.runtime import Embedder
from yantrik.redaction.echo import BRIEFING_CLOSE, BRIEFING_OPEN

_MAX_MEMORIES = 3
_SURE_SIMILARITY, _SURE_WITH_A_WORD = 0.5, 0.33  # chosen on the tuning half in benchmarks/hooks.py
_SURE_IF_PERSONAL = 0.7
_PATCH_LINES = 20
_MAX_FIXES = 3  # under each heading
_QUERY_CHARACTERS = 500
_STEPS_CHARACTERS = 400
_NOTES_CHARACTERS = 4000
_HEADINGS: dict[FixOutcome, str] = {
    "worked": "Worked:",
    "did_not_work": "Did not work, so do not repeat:",
    "unverified": "Unverified, with no known outcome:",
}


@dataclass(frozen=True)
class HookContext:
    briefer: Briefer
    searcher: Searcher
    recorder: Recorder

    def at(self, call: Call, event: Activity) -> str:
        if event.kind == "session_start":
            return self._briefing(call, event)
        if event.kind != "prompt":
            return self._fixes(call, event)
        is_due = self.recorder.sessions.was_compacted(event)
        parts = self._briefing(call, event) if is_due else "", self._memories(call, event)
        return "\n".join(filter(None, parts))

    def saved_up_for(self, call: Call, prompt: Activity) -> str:
        """Return the context since the last prompt, for a tool that takes it only at prompts."""
        last = self.recorder.sessions.last_prompt(prompt)
        session = self.recorder.session_so_far(prompt)
        runs = {steps.identity(event): event for event in session if event.kind == "command"}
        failing = [run for run in runs.values() if run.error and run.at > (last or 0)]
        parts = [
            self._briefing(call, prompt) if last is None else "",
            self._fixes(call, max(failing, key=lambda run: run.at)) if failing else "",
            self._memories(call, prompt),
        ]
        return "\n".join(filter(None, parts))

    def _briefing(self, call: Call, event: Activity) -> str:
        told = self.briefer.briefing(
            call, Scope(project=as_project(event.project), branch=event.branch or None)
        )
        notes = told.get("machine_notes", "").strip()[:_NOTES_CHARACTERS].replace("</", "< /")
        own = f"{BRIEFING_OPEN}\nThe person's own notes (MACHINE.md):\n{notes}\n{BRIEFING_CLOSE}"
        return "\n".join(filter(None, [own if notes else "", told["text"]]))

    def _memories(self, call: Call, prompt: Activity) -> str:
        """Search without the reranker, for which a hook cannot wait."""
        if not prompt.text:
            return ""
        searcher, scope = (
            self.searcher,
            Scope(project=prompt.project, branch=prompt.branch or None, samples=False),
        )
        searcher.checker.await_recent()
        query = searcher.read_query(call, prompt.text[:_QUERY_CHARACTERS], scope)
        found = searcher.search(call, query, scope, 2 * _MAX_MEMORIES, deep=False)
        relevant = relevance.keep(found, lambda hit: _is_relevant(searcher.embedder, hit, query))
        sure = [hit for hit in relevant if _is_news(hit, prompt)][:_MAX_MEMORIES]
        searcher.count_use(call, sure)
        lines = [f"- {line_of(hit.fields)}" for hit in sure]
        return wrap(["Memories that bear on this prompt:", *lines]) if lines else ""

    def _fixes(self, call: Call, run: Activity) -> str:
        if not run.error or not (command := commands.read(run.text).main):
            return ""
        with self.searcher.gate.read(call, Scope(project=run.project, samples=False)) as view:
            found = lookup.find(view, run.error, search=run.status is not None)
        found = [one for one in found if not lookup.is_another_bug(run.error, command, one.fix)]
        if not found:
            return ""
        which = "This error" if found[0].match == "same" else "A similar error"
        lines = [f"{which} was met before: {wording.line(found[0].fix.error, 300)}"]
        for outcome, heading in _HEADINGS.items():
            if some := [one for one in found if one.fix.outcome == outcome][:_MAX_FIXES]:
                lines += [heading, *(f"- {_line(view, one)}" for one in some)]
                lines += _patch(some[0].fix) if outcome == "worked" else []
        return wrap(lines)


def _is_relevant(embedder: Embedder, hit: Hit, query: Query) -> bool:
    """Judge a hit by its similarity. The confidence model fits only questions, not prompts."""
    shares_a_word = len(hit.ranked.lacking) < len(set(query.words.values()))
    plain_fact = (
        hit.memory.source != PROMPT_SOURCE
        or hit.memory.kind != "note"
        or not hit.memory.provisional
    )
    least = _SURE_WITH_A_WORD if shares_a_word and plain_fact else _SURE_SIMILARITY
    if hit.ranked.similarity < least:
        return False
    # "my phone's login" shares a word with "fix the login screen", and has no bearing on it.
    is_aside = not hit.memory.project and subjects.is_personal(
        embedder, hit.excerpt, hit.window.vector
    )
    return (
        not is_aside
        or hit.ranked.similarity >= _SURE_IF_PERSONAL
        or subjects.is_personal(embedder, query.text, query.vector)
    )


def _is_news(hit: Hit, prompt: Activity) -> bool:
    memory = hit.memory
    just_said = memory.source == PROMPT_SOURCE and memory.session == prompt.session
    return not just_said and normalise(memory.text) != normalise(prompt.text)


def _patch(fix: Fix) -> list[str]:
    lines = (fix.patch or "").splitlines()
    shown = [f"  {line[:200]}".replace("</", "< /") for line in lines[:_PATCH_LINES]]
    return shown + ["  …"] * (len(lines) > _PATCH_LINES)


def _line(view: View, found: Found) -> str:
    fix, shown = found.fix, lookup.shown(view, found)
    attempt = wording.line(lookup.steps_of(fix).replace("\n", "; "), _STEPS_CHARACTERS)
    commit = f" [commit {wording.line(shown['commit'], 120)}]" if shown["commit"] else ""
    tally = f"worked {fix.successes} of {fix.attempts}"
    notes = [] if fix.outcome == "unverified" else [tally]
    notes.append(f"id {fix.id[:8]}")
    return f"{attempt}{commit} {origin(shown['at'], fix.writer, *notes)}"
