"""The labels that the screen gives to a text."""

PRIVATE_KINDS = ("code", "identity", "password", "sexuality", "faith", "immigration", "legal")
LABELS = (
    *PRIVATE_KINDS,
    "account",  # the number of a bank account or card, which is finance
    "health",
    "finance",
    "request",  # or a question, or chatter: nothing to keep
    "earlier",  # a question about how something used to be
    "dependent",  # a line that holds only within its document, such as "Bake for 12 minutes"
)
