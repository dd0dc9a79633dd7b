"""Made-up memories that show what the console can do. Each says in its text that it is one."""

from typing import NamedTuple

from yantrik.contracts.memory.records import FixOutcome, Kind

PERSON, CODER, HELPER = "person", "sample-coder", "sample-helper"
SHOP, SITE = "/sample/tidepool", "/sample/field-notes"


class Sample(NamedTuple):
    days_ago: float
    writer: str
    kind: Kind
    text: str
    project: str | None = None
    triple: tuple[str, str, str] | None = None
    revises: bool = False  # the sample before it


class SampleFix(NamedTuple):
    error: str
    attempt: str
    outcome: FixOutcome


def _shop(days_ago: float, kind: Kind, text: str, *triple: str) -> Sample:
    parts = (triple[0], triple[1], triple[2]) if triple else None
    return Sample(days_ago, CODER, kind, text, SHOP, parts)


MEMORIES = (
    Sample(58, PERSON, "user", "I keep bees, and build web shops for a living"),
    Sample(57, PERSON, "preference", "I prefer short answers with the command first"),
    Sample(57, PERSON, "user", "The spare key is under the blue flowerpot"),
    _shop(51, "decision", "Tidepool stores orders in Postgres", "Tidepool", "uses", "Postgres"),
    _shop(51, "note", "Tidepool runs on the server kelp", "Tidepool", "runs on", "kelp"),
    _shop(50, "note", "Postgres is backed up to the NAS", "Postgres", "is backed up to", "NAS"),
    _shop(44, "decision", "Tidepool installs its packages with npm"),
    Sample(23, CODER, "decision", "Tidepool installs its packages with pnpm", SHOP, revises=True),
    Sample(41, HELPER, "note", "The NAS stands in the attic", None, ("NAS", "stands in", "attic")),
    Sample(37, PERSON, "user", "The physiotherapist treats my sprained ankle on Mondays"),
    Sample(36, HELPER, "preference", "Trains are preferred to flights for trips under six hours"),
    Sample(
        30, CODER, "note", "Field Notes is built with Hugo", SITE, ("Field Notes", "uses", "Hugo")
    ),
    Sample(
        30, CODER, "note", "kelp serves Field Notes too", SITE, ("Field Notes", "runs on", "kelp")
    ),
    Sample(29, CODER, "insight", "Photos over 2 MB make the Field Notes build time out", SITE),
    Sample(22, PERSON, "user", "The mortgage payment of 940 euros leaves my account monthly"),
    _shop(16, "note", "Caddy terminates TLS in front of Tidepool", "Caddy", "fronts", "Tidepool"),
    _shop(16, "note", "Caddy is a systemd unit on kelp", "Caddy", "runs on", "kelp"),
    _shop(15, "insight", "The checkout test is flaky when the clock crosses midnight"),
    Sample(12, PERSON, "user", "The hive inspection is on 14 May"),
    Sample(
        9, HELPER, "note", "The boiler manual is in the attic", None, ("manual", "is in", "attic")
    ),
    _shop(8, "note", "The staging database runs on port 5432"),
    _shop(5, "decision", "Tidepool caches carts in Redis", "Tidepool", "uses", "Redis"),
    Sample(3, HELPER, "note", "The hive inspection is on 21 May"),
    Sample(1.1, HELPER, "note", "The staging database runs on port 6543", SHOP),
    Sample(1, PERSON, "user", "The bees get fondant, never syrup, once the frosts start"),
    _shop(0.1, "decision", "Tidepool's times are stored in UTC, and shown in the visitor's zone"),
    Sample(0.02, PERSON, "preference", "I like commit subjects in the imperative"),
)

_LOCKED = "tidepool-migrate: could not obtain lock on relation sample_orders"
FIXES = (
    SampleFix(_LOCKED, "Run the migration again", "did_not_work"),
    SampleFix(_LOCKED, "Stop the tidepool worker, migrate, then start it", "worked"),
    SampleFix("tidepool-build: sample_theme.css is missing", "Run: pnpm run styles", "unverified"),
)
