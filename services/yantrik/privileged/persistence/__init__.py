"""Root's half of `yantrik persistence create`. The person's half is cli/persistence.py."""

from yantrik.host.persistence import LIVE_MEDIUM

LABEL = "persistence"  # what live-boot looks for
KEPT_LIST = LIVE_MEDIUM / "persistence.conf"
