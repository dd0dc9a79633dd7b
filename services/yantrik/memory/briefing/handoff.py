"""The handoff: where work on a project stopped, put together from its activity."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from yantrik.memory.access.presentation import NOT_MERGED
from yantrik.memory.access.view import View
from yantrik.memory.briefing import patterns
from yantrik.memory.briefing.lines import marked
from yantrik.memory.model.records import DAY, PROMPT_SOURCE, Activity, now
from yantrik.memory.storage.git_news import News
from yantrik.memory.text import commands
from yantrik.memory.text.terms import term_set

_WORK = ("edit", "commit", "prompt", "todo", "left", "command")
_NO_AGENTS = ("shell", "git")
_SESSIONS_A_TODO_LASTS = 4  # that an agent has worked in since
_DONE_FROM = 0.6  # the share of a to-do's terms that a later commit's subject has
_NAMED = 4
_COMMITS, _COMMITS_SECONDS = 2, 7 * DAY

Session = list[Activity]


@dataclass(frozen=True)
class Handoff:
    view: View
    events: list[Activity]  # the project's, as far as the caller may see them
    news: News
    may_quote: Callable[[str], bool]  # for git's words, which no way in has screened

    def last_session(self) -> list[str]:
        if not self._sessions:
            return []
        session = self._sessions[-1]
        stop, last = _last(session, "stop"), session[-1]
        lines = [self._line(f"It ended with: {stop.text}", stop, 400)] if stop and stop.text else []
        if not lines and (prompt := self._last_prompt(session)):
            lines.append(self._line(f"The person said: {prompt}", last))
        edited = dict.fromkeys(event.text for event in reversed(session) if event.kind == "edit")
        if edited:
            lines.append(self._line(f"Edited {_some(edited)}", last))
        recent = [one for one in self._commits if last.at - _COMMITS_SECONDS <= one[0] <= last.at]
        for at, name, subject in recent[:_COMMITS]:
            when = "Committed" if at >= int(session[0].at) else "Before it:"
            lines.append(marked(f"{when} {name[:7]} {subject}", self.view.call.iso(at), "git"))
        ran = (commands.read(event.text).main for event in session if event.kind == "command")
        return lines or [self._line(f"Ran {step}", last) for step in filter(None, ran)][-1:]

    def failing(self) -> list[str]:
        return [
            self._line(f"`{commands.read(run.text).main}`: {run.error.splitlines()[0]}", run)
            for run in patterns.failing(self._habits)
        ]

    def left_to_do(self) -> list[str]:
        """The person's to-dos, and those that an agent named when it last stopped."""
        recent = self._sessions[-_SESSIONS_A_TODO_LASTS:]
        found = [event for session in recent for event in session if event.kind == "todo"]
        if recent and (stop := _last(recent[-1], "stop")):
            found += [event for event in recent[-1] if event.kind == "left" and event.at >= stop.at]
        live = (todo for todo in found if todo.branch not in self._dropped)
        open_ = {todo.text: todo for todo in live if not self._is_done(todo)}
        newest_first = sorted(open_.values(), key=lambda todo: (todo.kind != "todo", -todo.at))
        return [self._line(todo.text, todo) for todo in newest_first]

    def git_since(self) -> list[str]:
        if not self.events:
            return []
        news = self.news
        since = self._sessions[-1][-1].at if self._sessions else now() - _COMMITS_SECONDS
        later = [f"{name[:7]} {subject}" for at, name, subject in self._commits if at > since]
        lines = later[:3] + [f"and {len(later) - 3} more commits"] * (len(later) > 3)
        if changed := list(filter(self.may_quote, news.changed)):
            lines.append(f"Not committed: {_some(changed)}")
        if self.view.scope.branch:
            lines.insert(0, f"Now on the branch {self.view.scope.branch}")
        return [marked(line, self.view.call.iso(now()), "git") for line in lines]

    def ways(self) -> list[str]:
        """The best command for each purpose, and the fixes that recur."""
        best = {habit.purpose: habit for habit in reversed(patterns.working(self._habits))}
        lines = []
        for habit in reversed(best.values()):
            one = patterns.shown(self.view.call, habit)
            where = f" in {one['folder']}" if one["folder"] else ""
            tally = f"passed {one['successes']} of {one['successes'] + one['failures']}"
            lines.append(
                self._line(f"{habit.purpose}: `{one['command']}`{where}, {tally}", habit.passes[-1])
            )
        for fix in patterns.recurring_fixes(self.view)[:2]:
            steps = fix.attempt.replace("\n", "; ")
            said = f"Fixed {fix.successes} times: {fix.error.splitlines()[0][:90]}, by: {steps}"
            lines.append(marked(said, self.view.call.iso(fix.tried_at), fix.writer))
        return lines

    @cached_property
    def _habits(self) -> list[patterns.Habit]:
        """What failed on another branch says nothing about this one."""
        return patterns.habits(e for e in self.events if not (e.error and self._is_elsewhere(e)))

    @cached_property
    def _dropped(self) -> set[str]:
        memories = self.view.memories(self.view.rows(~self.view.having("branch", None)))
        still_open = {memory.branch for memory in memories if not memory.dropped_at}
        return {m.branch for m in memories if m.branch and m.branch not in still_open}

    def _is_elsewhere(self, event: Activity) -> bool:
        return event.branch not in ("", self.view.scope.branch)

    @cached_property
    def _sessions(self) -> list[Session]:
        """The agents' sessions, the one that ended last at the end.

        One that was only talk counts if there is no other, or a quick question would hide the work.
        """
        by_id: dict[tuple[str, str], Session] = {}
        for event in sorted(self.events, key=lambda event: event.at):
            if event.writer not in _NO_AGENTS:
                by_id.setdefault((event.writer, event.session), []).append(event)
        worked = [one for one in by_id.values() if any(event.kind in _WORK for event in one)]
        talked = [one for one in by_id.values() if _last(one, "stop")]
        return sorted(worked or talked, key=lambda session: session[-1].at)

    @cached_property
    def _commits(self) -> list[tuple[float, str, str]]:
        """Newest first. git tells only whole seconds, so a captured commit's own time is better."""
        captured = {
            e.hash or "": (e.at, e.hash or "", e.text) for e in self.events if e.kind == "commit"
        }
        if not self.news.commits:
            return sorted(captured.values(), reverse=True)
        sound = (one for one in self.news.commits if self.may_quote(one.subject))
        return [captured.get(one.hash, (one.at, one.hash, one.subject)) for one in sound]

    @cached_property
    def _subjects(self) -> list[tuple[float, str]]:
        """A squash leaves a commit's own subject only in the record of activity."""
        made = (
            e
            for e in self.events
            if e.kind == "commit" or (e.status == 0 and "git commit" in e.text)
            if e.branch not in self._dropped
        )
        return [(at, subject) for at, _, subject in self._commits] + [(e.at, e.text) for e in made]

    def _is_done(self, todo: Activity) -> bool:
        wanted = term_set(todo.text.partition(": ")[2] or todo.text)
        later = (term_set(subject) for at, subject in self._subjects if at > todo.at)
        return any(len(wanted & done) >= _DONE_FROM * len(wanted) for done in later)

    def _last_prompt(self, session: Session) -> str | None:
        """A mind reads prompts only as memories, whose class the person may have changed."""
        view = self.view
        own = view.having("session", session[0].session) & view.having("source", PROMPT_SOURCE)
        return next(
            (m.text for m in view.memories(view.rows(own & view.having("kind", "note"))[-1:])), None
        )

    def _line(self, text: str, event: Activity, characters: int = 240) -> str:
        flags = [f"branch:{event.branch}"] * self._is_elsewhere(event)
        flags += [NOT_MERGED] * (event.branch in self._dropped)
        flags += [f"needs the grant for {event.sensitivity}"] * (
            event.sensitivity != "ordinary" and self.view.call.caller.is_person
        )
        at = self.view.call.iso(event.at)
        return marked(text, at, event.writer, *flags, characters=characters)


def _last(session: Session, kind: str) -> Activity | None:
    return next((event for event in reversed(session) if event.kind == kind), None)


def _some(names: Iterable[str]) -> str:
    every = list(names)
    return ", ".join(every[:_NAMED]) + f" and {len(every) - _NAMED} more" * (len(every) > _NAMED)
