"""What the brain asks of the memory. It keeps ids, and comes back here for the words."""

from pydantic import Field

from yantrik.contracts.memory.upkeep import Concerns, Quotes, Remedy, Screened, ScreenedBackup
from yantrik.memory.access.call import Call
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.api.arguments import WholeIds
from yantrik.memory.storage.incognito import Incognito
from yantrik.memory.watch.screen import SavedWords, TextScreen, Words
from yantrik.memory.watch.watcher import Watcher
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.callers import WATCH


class BackupTexts(Zoned):
    texts: list[SavedWords] = Field(max_length=1000)
    after: str = Field("", description="The `mark` of the last screening before the backup")


class Screening(Zoned):
    texts: list[Words] = Field([], max_length=1000)
    after: str = Field("", description="The `mark` of the caller's last full screening")
    classify: bool = False
    topic: str | None = Field(None, max_length=500, description="As if only this were forgotten")


class Ids(Zoned):
    ids: WholeIds = Field(max_length=10_000)
    dated: WholeIds = Field(
        [], max_length=10_000, description="Those to follow to a revision with the same date"
    )


class KnownIds(Zoned):
    known: WholeIds = Field([], description="Ids from earlier calls, which are listed first")


class Problem(Zoned):
    question: str | None = Field(None, description="The id of an unanswered question")
    failure: str | None = Field(None, description="Or that of a command that keeps failing")
    name: str = Field("", max_length=256, description="Or a failing unit or program")
    lines: list[str] = Field([], max_length=20, description="And what it logged")


@action(Grade.SAFE, WATCH)
def screen(
    call: Call, args: Screening, texts: TextScreen, tombstones: Tombstones, incognito: Incognito
) -> Screened:
    """For another service: each text redacted and with its class, or null if it may not be kept."""
    return {
        "mark": tombstones.latest,
        "incognito": incognito.on,
        "incognito_at": incognito.switched_at,
        "texts": texts.screen(args.texts, args.after, args.topic, classify=args.classify),
    }


@action(Grade.SAFE, WATCH)
def screen_backup(call: Call, args: BackupTexts, texts: TextScreen) -> ScreenedBackup:
    """For another service's backup: which of its texts have been forgotten."""
    return {"forgotten": texts.forgotten_since(args.texts, args.after)}


@action(Grade.SAFE, WATCH)
def concerns(call: Call, args: KnownIds, watcher: Watcher) -> Concerns:
    """The ids of open conflicts, unanswered questions, coming commitments and repeated failures."""
    return watcher.concerns(call, args.known)


@action(Grade.SAFE, WATCH)
def quote(call: Call, args: Ids, watcher: Watcher) -> Quotes:
    """The start of each of these memories, fixes, questions or failures that still exists."""
    return watcher.quotes(call, args.ids, args.dated)


@action(Grade.SAFE, WATCH)
def look_up(call: Call, args: Problem, watcher: Watcher) -> Remedy:
    """The id of a memory that answers a question, or of a fix or memory for an error."""
    if args.failure is not None:
        return {"id": watcher.fix_for_run(call, args.failure)}
    if args.question is not None:
        return {"id": watcher.answer_to(call, args.question)}
    return {"id": watcher.fix_for_log(call, args.name.removesuffix(".service"), args.lines)}
