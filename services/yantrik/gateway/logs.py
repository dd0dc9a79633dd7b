"""Keeping requests out of the libraries' log lines, as one may hold a memory or a token."""

import logging
from typing import Any

from yantrik.surface.dispatch import describe_fault


def keep_requests_out() -> None:
    """Log only the libraries' errors, and only each one's message template and stack."""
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
