"""A request's pieces in their places: what is next to each, and what it follows."""

import re
from dataclasses import dataclass, replace

from yantrik.dates.vocabulary import DAY_PARTS
from yantrik.dates.when.forms import BOUNDARY
from yantrik.dates.when.framing import Frame
from yantrik.dates.when.pieces import Piece, are_joined

DAYS = ("day", "weekdays", "period", "placed", "monthdays", "month", "amount", "minutes", "stamp")
CLOCKS = ("clock", "same", "amount", "minutes", "stamp", "window", "now")


@dataclass(frozen=True)
class Sentence:
    text: str
    pieces: list[Piece]
    frames: list[Frame]

    def before(self, piece: Piece) -> str:
        return self.text[max(0, piece.start - 30) : piece.start]

    def neighbour(self, piece: Piece, step: int) -> Piece | None:
        """Return the piece before or after this one, if no other words are between them."""
        place = self.pieces.index(piece) + step
        if not 0 <= place < len(self.pieces):
            return None
        other = self.pieces[place]
        pair = (piece, other) if step > 0 else (other, piece)
        return other if are_joined(self.text, *pair) else None

    def opens(self, piece: Piece) -> bool:
        """Whether the piece starts the request, or comes straight after "remind me"."""
        ends = [0, *(frame.end for frame in self.frames if frame.end <= piece.start)]
        lead = r"[\W]*(?:(?:please|ok|okay|hey|for|at|on) )*"
        return re.fullmatch(lead, self.text[ends[-1] : piece.start]) is not None

    def is_announced(self, piece: Piece) -> bool:
        """Whether the piece is in a run of pieces that opens the request."""
        while previous := self.neighbour(piece, -1):
            piece = previous
        return self.opens(piece)

    def is_announced_at(self, start: int) -> bool:
        return any(p.start <= start < p.end and self.is_announced(p) for p in self.pieces)

    def is_bounded(self, piece: Piece) -> bool:
        """Whether what follows shows that the piece does not describe a noun."""
        following = self.neighbour(piece, 1)
        # As in "Saturday Night Live".
        is_name = following and following.words in DAY_PARTS and not self.is_bounded(following)
        return bool(
            re.compile(BOUNDARY).match(self.text, piece.end)
            or (following and not following.has("number") and not is_name)
            or any(0 <= frame.start - piece.end <= 1 for frame in self.frames)
        )


def unread(piece: Piece) -> Piece:
    return replace(piece, slots={"unread": piece.words})


def is_under_a_day(piece: Piece) -> bool:
    """Whether the piece is an amount such as "in 20 minutes", which leaves no time of day open."""
    is_short = re.search(r"sec|min|hour|hr|\d ?[smh](?![a-z])", piece.slots.get("amount", ""))
    return bool(is_short or piece.has("minutes"))
