"""Sending a service more than fits in one request."""

import base64

from yantrik.surface.wire import Refusal

PART_BYTES = 512 << 10
OUT_OF_ORDER = "That part does not follow the last one. Start again at offset 0."


def decoded(untrusted: str) -> bytes:
    try:
        return base64.b64decode(untrusted, validate=True)
    except ValueError:
        raise Refusal("Bad argument 'data': it is not Base64.") from None
