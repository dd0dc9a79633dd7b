"""The figures shown to the person: what an entity has learned, and the brain's own levels."""

from typing import cast

from yantrik.brain.core import baselines, inbox, judgement, threshold
from yantrik.brain.core.records import Drives, Entity, QuietHours, Source
from yantrik.brain.presentation import View
from yantrik.brain.sources import concerns
from yantrik.brain.ticker import PROBED, SourceStatus
from yantrik.contracts import brain as results

_OFTEN = 2  # times together, before it is worth telling


def entity(view: View, item: Entity) -> results.Entity:
    about, samples, rhythm = item.subject, item.baseline.samples, item.rhythm
    baseline: results.Baseline | None = None
    if len(samples) >= baselines.LEAST_SAMPLES:
        usual, spread = baselines.usual(samples)
        baseline = {"usual": usual, "spread": spread}
    company = ((view.state.entities[key].subject, count) for key, count in item.company.items())
    return {
        "source": about.source,
        "entity": about.name,
        "metric": about.metric,
        "value": item.value,
        "seen_at": view.iso(item.seen_at),
        "samples": len(samples),
        "baseline": baseline,
        "every_seconds": round(rhythm.period) if rhythm else None,
        "occurs_with": [
            {"source": other.source, "entity": other.name, "times": count}
            for other, count in company
            if count >= _OFTEN and not other.quotes
        ],
        "findings": {probe: list(lines) for probe, lines in item.findings.items() if lines},
        "probes": {
            probe: {
                "misses": tried.misses,
                "failed": tried.failed,
                "next_at": view.iso(tried.next_at),
            }
            for probe, tried in item.attempts.items()
        },
    }


def sources(view: View, statuses: dict[str, SourceStatus]) -> list[results.Source]:
    """Describe the sources that are read, then any that have sent something or been muted."""
    names = (name for name in sorted(view.state.sources) if not name.startswith(PROBED))
    others = {name: SourceStatus("ok") for name in names if name not in statuses}
    return [_source(view, name, status) for name, status in (statuses | others).items()]


def levels(view: View) -> results.Levels:
    return {
        "threshold": round(threshold.overall(view.state, view.now.at), 4),
        "drives": _drives(judgement.drives_now(view.state, view.now.at)),
    }


def hush(view: View) -> results.Hush:
    state, quiet = view.state, view.state.quiet_hours
    snoozed = state.snoozed_until if (state.snoozed_until or 0) > view.now.at else None
    return {
        "hushed": inbox.is_hushed(state, view.now),
        "snoozed_until": view.iso(snoozed) if snoozed else None,
        "quiet_hours": _hours(quiet) if quiet else None,
    }


def history(view: View) -> list[results.Sample]:
    return [
        {"at": view.iso(sample.at), "threshold": sample.threshold, **_drives(sample.drives)}
        for sample in view.state.history
    ]


def _source(view: View, name: str, status: SourceStatus) -> results.Source:
    state, at = view.state, view.now.at
    level = threshold.of_source(state, name, at)
    until = state.sources.get(name, Source()).muted_until
    return {
        "name": name,
        "state": status.state,
        "detail": status.detail,
        "threshold": round(level, 4),
        "silent": level >= threshold.SILENT,
        "muted": all(inbox.is_muted(state, part, at) for part in concerns.parts_of(name)),
        "muted_until": view.iso(until) if until and at < until < inbox.FOR_EVER else None,
    }


def _drives(drives: Drives) -> results.Drives:
    return cast(results.Drives, {name: round(level, 4) for name, level in drives._asdict().items()})


def _hours(quiet: QuietHours) -> results.QuietHours:
    start, end = (f"{minutes // 60:02}:{minutes % 60:02}" for minutes in (quiet.start, quiet.end))
    return {"start": start, "end": end, "zone": quiet.zone}
