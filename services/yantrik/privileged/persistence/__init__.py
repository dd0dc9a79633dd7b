"""`yantrik persistence`: commands.py is the person's half, and __main__.py is root's."""

from yantrik.host.persistence import LIVE_MEDIUM

LABEL = "persistence"  # what live-boot looks for
KEPT_LIST = LIVE_MEDIUM / "persistence.conf"
