"""The entry point of yantrik-vault-purge: one run, and its receipt."""

import logging
import sys
from datetime import UTC, datetime

from yantrik.contracts.purger import Receipt
from yantrik.errors import Exit, YantrikError
from yantrik.host import dumps, systemd
from yantrik.host.files import sole_use
from yantrik.host.paths import Paths, locate
from yantrik.purge import receipts
from yantrik.purger.run import Purge

log = logging.getLogger(__name__)


def main() -> int:
    if sys.argv[1:]:
        print("yantrik-vault-purge takes no arguments. To run it and wait: yantrik purge")
        return Exit.OK if sys.argv[1] in ("-h", "--help") else Exit.USAGE
    dumps.forbid()
    systemd.start_logging("yantrik-vault-purge")
    try:
        receipt = _run(locate())
    except (YantrikError, OSError) as error:
        log.error("No receipt could be written. %s", error, extra={"YANTRIK_EVENT": "failed"})
        return Exit.FAILED
    level = logging.INFO if receipt["ok"] else logging.ERROR
    log.log(level, "%s", receipt["summary"], extra={"YANTRIK_EVENT": receipt["outcome"]})
    return Exit.OK if receipt["ok"] else Exit.FAILED


def _run(paths: Paths) -> Receipt:
    with sole_use(receipts.folder(paths)):
        purge = Purge(paths, datetime.now(UTC))
        purge.rewrite_and_search()
        # Before the keys go: a kill in between must not lose the only proof.
        receipts.save(paths, receipt := purge.receipt())
        if receipt["outcome"] != "failed" and not purge.end_jobs():
            receipts.save(paths, receipt := purge.receipt())
        return receipt
