"""Deciding whether a new memory belongs to the project and the git branch that its writer is in."""

import re
from dataclasses import replace

from yantrik.memory.access.gate import Editor
from yantrik.memory.access.visibility import TO_CHANGE
from yantrik.memory.ingest.drafts import Draft
from yantrik.memory.model.records import Memory
from yantrik.memory.text.labels import stated, subjects
from yantrik.models.runtime import Embedder

_ABOUT_THE_PERSON = ("identity", "preference")
_OF_THE_USER = re.compile(r"(?i)(?:the )?user\b(?!.*\b(?:this|here)\b)")
_BESIDE = " It holds on the branch {}. The main line's fact stays until that is merged."


def placed(editor: Editor, embedder: Embedder, draft: Draft) -> Draft:
    memory = draft.memory
    if draft.policy.is_record:
        return draft
    if draft.project_is_a_guess and not _is_about_the_project(embedder, memory):
        return replace(draft, memory=replace(memory, project=None, branch=None))
    if not memory.branch:
        return draft
    replaced = [editor.view(TO_CHANGE).find(one) for one in draft.supersedes]
    if any(old.project and old.branch != memory.branch for old in replaced):
        return replace(draft, supersedes=(), remark=_BESIDE.format(memory.branch))
    holds_there_only = any(old.branch for old in replaced) or _is_a_decision(embedder, memory)
    return draft if holds_there_only else replace(draft, memory=replace(memory, branch=None))


def _is_about_the_project(embedder: Embedder, memory: Memory) -> bool:
    """That the user is vegetarian holds everywhere, though it was said in a repository."""
    if memory.kind in _ABOUT_THE_PERSON:
        return False
    if memory.kind in ("decision", "file_edit"):
        return True
    text = memory.text
    if _OF_THE_USER.match(text) and stated.kind_of(embedder, text, stated.PERHAPS) == "preference":
        return False
    return not subjects.is_personal(embedder, text)


def _is_a_decision(embedder: Embedder, memory: Memory) -> bool:
    """A standing rule or a plain observation holds on every branch."""
    if memory.kind not in ("note", "user"):
        return memory.kind == "decision"
    return stated.kind_of(embedder, memory.text, stated.PERHAPS) == "decision"
