"""The files app."""

from yantrik.shell.kit import Arguments, Call, Grade, Json, action


@action(Grade.SAFE)
def placeholder(call: Call, args: Arguments) -> Json:
    """Replace."""
    return {}
