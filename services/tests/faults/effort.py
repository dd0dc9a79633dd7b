"""How hard the fault tests try. `make test` runs a little of each, and `make test-faults` all."""

import os

FULL = os.environ.get("FAULTS") == "full"
SEED = int(os.environ.get("SEED") or 1)


def times(quick, full):
    return full if FULL else quick
