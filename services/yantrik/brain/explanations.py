"""For the person: what an entity has learned, and how the brain stands."""

from yantrik.brain.core import baselines, inbox, judgement, threshold
from yantrik.brain.core.records import Entity, Source
from yantrik.brain.presentation import View
from yantrik.brain.sources import concerns
from yantrik.brain.ticker import PROBED, Standing
from yantrik.surface.wire import Json

_OFTEN = 2  # times together, before it is worth telling


def entity(view: View, item: Entity) -> Json:
    about, samples, rhythm = item.subject, item.baseline.samples, item.rhythm
    baseline = None
    if len(samples) >= baselines.LEAST_SAMPLES:
        baseline = dict(zip(("usual", "spread"), baselines.usual(samples), strict=True))
    company = ((view.state.entities[key].subject, count) for key, count in item.company.items())
    return {
        "source": about.source,
        "entity": about.name,
        "metric": about.metric,
        "value": item.value,
        "seen_at": view.iso(item.seen_at),
        "samples": len(samples),
        "baseline": baseline,
        "every_seconds": rhythm and round(rhythm.period),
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


def sources(view: View, standings: dict[str, Standing]) -> list[Json]:
    """Those that are read, and then those that have sent anything or been muted."""
    names = (name for name in sorted(view.state.sources) if not name.startswith(PROBED))
    others = {name: Standing("ok") for name in names if name not in standings}
    return [_source(view, name, standing) for name, standing in (standings | others).items()]


def levels(view: View) -> Json:
    drives = judgement.drives_now(view.state, view.now.at)._asdict()
    return {
        "threshold": round(threshold.overall(view.state, view.now.at), 4),
        "drives": {name: round(level, 4) for name, level in drives.items()},
    }


def hush(view: View) -> Json:
    state, quiet = view.state, view.state.quiet_hours
    snoozed = state.snoozed_until if (state.snoozed_until or 0) > view.now.at else None
    return {
        "hushed": inbox.is_hushed(state, view.now),
        "snoozed_until": snoozed and view.iso(snoozed),
        "quiet_hours": quiet
        and {"start": _clock(quiet.start), "end": _clock(quiet.end), "zone": quiet.zone},
    }


def history(view: View) -> list[Json]:
    return [
        {"at": view.iso(sample.at), "threshold": sample.threshold, **sample.drives._asdict()}
        for sample in view.state.history
    ]


def _source(view: View, name: str, standing: Standing) -> Json:
    state, at = view.state, view.now.at
    level, until = (
        threshold.of_source(state, name, at),
        state.sources.get(name, Source()).muted_until,
    )
    return {
        "name": name,
        **standing._asdict(),
        "threshold": round(level, 4),
        "silent": level >= threshold.SILENT,
        "muted": all(inbox.is_muted(state, part, at) for part in concerns.parts_of(name)),
        "muted_until": view.iso(until) if until and at < until < inbox.FOR_EVER else None,
    }


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
