"""Notes, kept as Markdown files."""

import os
from contextlib import suppress
from typing import Annotated

from typing_extensions import TypedDict

from yantrik.shell.apps.support import documents
from yantrik.shell.apps.support.notebook import Note, Notebook, NoteName, folded
from yantrik.shell.kit import Arguments, Call, Field, Grade, Json, Refusal, action
from yantrik.shell.paging import ListPage, Offset, TextPage, paged, text_page

_RECENT = 10
_EXCERPT_CHARACTERS = 200

Markdown = Annotated[str, Field(max_length=1_000_000, description="Markdown")]


class Listing(Arguments):
    offset: Offset = 0


class Search(Listing):
    query: str = Field(max_length=200, description="Words that must all be in the name or text")


class OneNote(Arguments):
    name: NoteName

    def vet(self, call: Call) -> None:
        Notebook(call).find(self.name)


class Reading(OneNote):
    offset: Offset = 0


class Addition(OneNote):
    text: Markdown = Field(min_length=1)


class Writing(OneNote):
    text: Markdown

    def vet(self, call: Call) -> None:
        book = Notebook(call)
        documents.refuse_cleaned_copy(call, book.content(book.place(self.name)), self.text)


class NewNote(Writing):
    text: Markdown = ""


class NoteList(ListPage):
    notes: list[Note]


class NotePage(TextPage):
    name: str


class Match(TypedDict):
    name: str
    excerpt: str


class Matches(ListPage):
    matches: list[Match]


class Changed(TypedDict):
    name: str
    path: str
    outcome: str


def state(call: Call) -> Json:
    book = Notebook(call)
    notes = book.listed()
    return {"folder": str(book.folder), "count": len(notes), "recent": notes[:_RECENT]}


@action(Grade.SAFE)
def list_notes(call: Call, args: Listing) -> NoteList:
    """List the notes, the latest first."""
    notes, page = paged(call, Notebook(call).listed(), args.offset)
    return {"notes": notes, **page}


@action(Grade.SAFE)
def read_note(call: Call, args: Reading) -> NotePage:
    """Read a note."""
    book = Notebook(call)
    file = book.find(args.name)
    text = documents.read_text(book.content(file))
    return {"name": file.stem, **text_page(call, text, args.offset)}


@action(Grade.SAFE)
def search_notes(call: Call, args: Search) -> Matches:
    """Find the notes that hold all of some words, in any case, each with a matching line."""
    if not (words := folded(args.query).split()):
        raise Refusal("The query is blank. Give a word to look for, or use list_notes.")
    book, matches = Notebook(call), list[Match]()
    for name in (note["name"] for note in book.listed()):
        with suppress(Refusal, OSError):  # one unreadable note must not hide the others
            text = f"{documents.read_text(book.content(book.place(name)))}\n{name}"
            # A mind searches the cleaned text, or it could guess a secret letter by letter.
            if _holds(text, words) and not call.caller.is_person:
                text = call.clean(text)
            if _holds(text, words):
                matches.append({"name": name, "excerpt": _excerpt(text, words[0])})
    shown, page = paged(call, matches, args.offset)
    return {"matches": shown, **page}


@action(Grade.STANDARD)
def new_note(call: Call, args: NewNote) -> Changed:
    """Make a note. It never replaces one."""
    if os.path.lexists(file := Notebook(call).place(args.name)):
        raise Refusal(f"The note {file.stem!r} exists. Use append_note, or another name.")
    documents.write_text(file, args.text)
    return {"name": file.stem, "path": str(file), "outcome": "created"}


@action(Grade.STANDARD)
def append_note(call: Call, args: Addition) -> Changed:
    """Add lines to the end of a note."""
    book = Notebook(call)
    file = book.find(args.name)
    documents.append_text(book.content(file), args.text)
    return {"name": file.stem, "path": str(file), "outcome": "appended"}


@action(Grade.SENSITIVE)
def write_note(call: Call, args: Writing) -> Changed:
    """Replace a note's whole text, or make the note."""
    book = Notebook(call)
    file = book.place(args.name)
    outcome = "replaced" if file.exists() else "created"
    documents.write_text(book.content(file), args.text)
    return {"name": file.stem, "path": str(file), "outcome": outcome}


@action(Grade.SENSITIVE)
def delete_note(call: Call, args: OneNote) -> Changed:
    """Move a note to the trash."""
    file = Notebook(call).find(args.name)
    if file.is_dir():
        raise Refusal(f"{file} is a folder, not a note. Delete it with the files app.")
    documents.trash(file)
    return {"name": file.stem, "path": str(file), "outcome": "trashed"}


def _holds(text: str, words: list[str]) -> bool:
    return all(map(folded(text).__contains__, words))


def _excerpt(text: str, word: str) -> str:
    line = next(line for line in text.split("\n") if word in folded(line))
    start = max(folded(line).find(word) - _EXCERPT_CHARACTERS // 4, 0)
    return line[start : start + _EXCERPT_CHARACTERS].strip()
