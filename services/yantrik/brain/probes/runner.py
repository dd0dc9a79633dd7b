"""Running the probe that the core asked for, and making a pulse of its answer."""

from yantrik.brain.core import curiosity
from yantrik.brain.core.curiosity import Probe
from yantrik.brain.core.records import Kind, Pulse
from yantrik.brain.privacy import Privacy
from yantrik.brain.probes import feeds, growth
from yantrik.brain.sources import disks, journal, units
from yantrik.host.settings import BrainSettings

_RECALL_SECONDS = 20


def run(probe: Probe, settings: BrainSettings, privacy: Privacy) -> Pulse:
    about, lines = probe.entity.subject, list[str]()
    match probe.name:
        case curiosity.UNIT:
            lines = units.status(about.name)
        case curiosity.JOURNAL if "journal" not in settings.sources_off:
            read = journal.last_errors if about.kind is Kind.ERRORS else journal.last_words
            lines = read(about.name, privacy.incognito_at)
        case curiosity.GROWTH if mount := disks.watched().get(about.name):
            lines = growth.what_grew(mount.point)
        case curiosity.FIX if about.kind is Kind.FAILURE:
            found = privacy.ask("look_up", _RECALL_SECONDS, failure=about.name)
            return Pulse(about, probe=probe.name, remedy=found["id"])
        case curiosity.FIX if logged := probe.entity.findings.get(curiosity.JOURNAL):
            found = privacy.ask("look_up", _RECALL_SECONDS, name=about.name, lines=logged)
            return Pulse(about, probe=probe.name, remedy=found["id"])
        case curiosity.ANSWER:
            found = privacy.ask("look_up", _RECALL_SECONDS, question=about.name)
            return Pulse(about, probe=probe.name, remedy=found["id"])
        case curiosity.FETCH if about.name in settings.probes:
            answer = feeds.fetch(settings.probes[about.name])
            if isinstance(answer, float):
                return Pulse(about, answer, probe=probe.name)
            lines = answer
    return Pulse(about, probe=probe.name, lines=tuple(lines))
