"""The libraries' log lines may quote a request, and so a memory or a token. Ours never do."""

import logging
from typing import Any

from yantrik.surface.dispatch import describe_fault


def keep_requests_out() -> None:
    """Of a library's records keep only errors, and of those only the template and the stack."""
    for library in ("asyncio", "mcp", "uvicorn"):
        logging.getLogger(library).setLevel(logging.ERROR)
    logging.setLogRecordFactory(_without_values)


def _without_values(*args: Any, **kwargs: Any) -> logging.LogRecord:
    record = logging.LogRecord(*args, **kwargs)
    if not (record.name or "").startswith("yantrik."):
        template = str(record.msg).partition("\n")[0]
        error = record.exc_info and record.exc_info[1]
        record.msg = f"{record.name}: {template} {describe_fault(error) if error else ''}".strip()
        record.args = record.exc_info = None
    return record
