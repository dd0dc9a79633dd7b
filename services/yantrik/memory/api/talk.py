"""The companion's conversations, and sorting what the person types. All for the person alone."""

from pydantic import Field

from yantrik.contracts.memory import talk as results
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import Scope
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Passage
from yantrik.memory.search.searcher import Searcher
from yantrik.memory.talk import naming, reading
from yantrik.memory.talk.keeping import NewExchange, TalkKeeper
from yantrik.memory.text.labels import intents
from yantrik.models.runtime import Embedder
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.wire import NotFound

_SEARCHED_TURNS = 200


class Part(naming.Named):
    offset: int = Field(0, ge=0, description="How many of the latest exchanges to pass over")
    characters: int = Field(200_000, ge=1, le=1_000_000, description="At most; but one exchange")


class Listing(Zoned):
    query: str = Field("", max_length=2000, description="Only those about this, the best first")
    limit: int = Field(20, ge=1, le=1000)
    offset: int = Field(0, ge=0)


class Message(Zoned):
    text: str = Field(max_length=64 << 10)
    choices: list[str] = Field([], max_length=500, description="Descriptions of tools")


@action(Grade.STANDARD)
def keep_exchange(call: Call, args: NewExchange, keeper: TalkKeeper) -> results.ExchangeKept:
    """For the shell: store a message to the companion, and what has come of it so far."""
    return {"kept": keeper.keep(call, args)}


@action(Grade.SAFE)
def read_conversation(call: Call, args: Part, gate: Gate) -> results.Transcript:
    """The latest exchanges of a conversation with the companion, oldest first."""
    with gate.read_unfiltered() as view:
        if gate.incognito or not (document := naming.find(view, args)):
            return {"exchanges": [], "earlier": 0, "incognito": gate.incognito}
        found, earlier = reading.exchanges(view, call, document, args.offset, args.characters)
    return {"exchanges": found, "earlier": earlier, "incognito": False}


@action(Grade.SAFE)
def list_conversations(
    call: Call, args: Listing, gate: Gate, searcher: Searcher
) -> results.ConversationList:
    """The conversations with the companion, the latest first."""
    with gate.read_unfiltered() as view:
        source = None if gate.incognito else naming.source_of(view)
    if source is None:
        return {"conversations": [], "total": 0, "incognito": gate.incognito}
    matches = _matches(call, searcher, source.id, args.query) if args.query.strip() else None
    with gate.read_unfiltered() as view:
        held = {document.id: document for document in reading.latest_first(view, source.id)}
        ids = [one for one in (held if matches is None else matches) if one in held]
        page = ids[args.offset : args.offset + args.limit]
        shown = [
            reading.summary(view, call, held[i], matches[i] if matches else None) for i in page
        ]
    return {"conversations": shown, "total": len(ids), "incognito": False}


@action(Grade.STANDARD)
def end_conversation(call: Call, args: naming.Named, gate: Gate) -> results.ConversationEnded:
    """Give a conversation a name of its own, so that its present name starts a new one."""
    with gate.write(call) as editor:
        if gate.incognito or not (document := naming.find(editor.unfiltered(), args)):
            return {"session": None}
        editor.commit_unaudited(Change(saved=[ended := naming.set_aside(document)]))
    return {"session": ended.path}


@action(Grade.SENSITIVE)
def delete_conversation(
    call: Call, args: naming.Named, gate: Gate, forgetter: Forgetter
) -> results.ConversationDeleted:
    """Delete a conversation for good. The memories that were made in it stay."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        view = editor.unfiltered()
        if not (document := naming.find(view, args)):
            raise NotFound("No conversation has that name. See them with: yantrik conversations")
        passages = view.passages_of(document)
        forgetter.discard(editor, forgetter.plan_removal(editor, [document, *passages]))
    return {"exchanges": len({passage.exchange for passage in passages})}


@action(Grade.SAFE)
def sort_message(call: Call, args: Message, embedder: Embedder) -> results.SortedMessage:
    """What a message to the companion asks for, by a trained model. Nothing is kept."""
    closeness = intents.closeness(embedder, args.text, args.choices)
    return {"parts": intents.parts_of(embedder, args.text), "closeness": closeness}


def _matches(call: Call, searcher: Searcher, source_id: str, words: str) -> dict[str, str]:
    """Return the best text of each conversation that fits, by its document's id."""
    scope, best = Scope(passages=True, labels=(("source_id", source_id),)), dict[str, str]()
    query = searcher.read_query(call, words, scope)
    for hit in searcher.search_relevant(call, query, scope, _SEARCHED_TURNS, deep=False):
        if isinstance(hit.memory, Passage):
            best.setdefault(hit.memory.document, hit.memory.text.strip())
    return best
