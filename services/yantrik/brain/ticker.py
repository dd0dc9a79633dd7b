"""One tick: read the sources, run the probes that uncertainty asks for, and judge."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from yantrik.brain.core import curiosity, drives, intake, verdicts
from yantrik.brain.core.curiosity import Probe
from yantrik.brain.core.records import Kind, Pulse, subject
from yantrik.brain.core.step import step
from yantrik.brain.keeper import Keeper
from yantrik.brain.privacy import Privacy
from yantrik.brain.probes import runner
from yantrik.brain.sources import AbsentError, concerns, disks, gauges, units
from yantrik.brain.sources.journal import Journal
from yantrik.contracts.brain import SourceState
from yantrik.errors import YantrikError
from yantrik.host.settings import BrainSettings
from yantrik.surface.dispatch import describe_fault

log = logging.getLogger(__name__)

PROBED = "probe/"  # how the source of a configured probe starts

_VITAL = ("disk", "battery")  # they have the critical notices, so incognito leaves them on
_PROBE_SECONDS = 15  # after which a tick starts no more probes
_PROBE_ROUNDS = 3  # an answer can raise the next question


class SourceStatus(NamedTuple):
    state: SourceState
    detail: str = ""


_UNREAD = SourceStatus("waiting", "not read yet")


class Ticker:
    def __init__(self, keeper: Keeper, privacy: Privacy, settings: BrainSettings) -> None:
        self._keeper, self._privacy, self._settings = keeper, privacy, settings
        self._journal = Journal()
        self._readers: dict[str, Callable[[], list[Pulse]]] = {
            "journal": lambda: self._journal.read(keeper.clock.now(), privacy.incognito_at),
            "units": lambda: units.read(
                keeper.clock.now(),
                privacy.incognito_at,
                with_journal="journal" not in settings.sources_off,
            ),
            "disk": disks.read,
            "ram": gauges.ram,
            "battery": gauges.battery,
            "network": gauges.network,
            "memory": lambda: concerns.read(privacy, keeper.state),
        }
        names = [*self._readers, *(PROBED + name for name in settings.probes)]
        self.statuses = dict.fromkeys(names, _UNREAD)
        self.ticked_at = time.monotonic()
        self._one_tick = threading.Lock()  # only another tick waits for it

    @property
    def interval(self) -> float:
        if self.statuses["memory"].state in ("waiting", "failing"):
            return drives.QUICKEST
        return drives.interval(self._keeper.state.drives)

    def tick(self) -> None:
        with self._one_tick:
            with self._privacy.current():
                incognito = self._privacy.incognito
            pulses, polled = self._read_sources(incognito=incognito)
            for name, count in self._absorb(pulses, polled).items():
                detail = f"{count} left out, as forgotten or on the blocklist"
                self.statuses[name] = SourceStatus("ok", detail)
            if incognito:
                self._keeper.change(intake.resume)
            else:
                self._probe()
            self._keeper.change(lambda state, now: step(state, [], now, only_critical=incognito))
            self.ticked_at = time.monotonic()

    def _read_sources(self, *, incognito: bool) -> tuple[list[Pulse], set[str]]:
        pulses, polled = self._configured(), set[str]()
        for name, read in self._readers.items():
            if name in self._settings.sources_off:
                self.statuses[name] = SourceStatus("off", "by the setting brain.sources_off")
            elif incognito and name not in _VITAL:
                self.statuses[name] = SourceStatus("off", "incognito is on")
            else:
                found, self.statuses[name] = self._attempt(name, read)
                pulses += found
            state = self.statuses[name].state
            if state == "ok" or name in self._settings.sources_off:
                polled.update(concerns.parts_of(name))
        held = (entity.subject for entity in self._keeper.state.entities.values())
        return pulses, polled | {about.source for about in held if about.kind is Kind.FETCHED}

    def _configured(self) -> list[Pulse]:
        return [
            Pulse(replace(about, every=probe.minutes * 60))
            for name, probe in self._settings.probes.items()
            for about in [subject(PROBED + name, name, "value", Kind.FETCHED)]
        ]

    def _probe(self) -> None:
        deadline = time.monotonic() + _PROBE_SECONDS
        for _ in range(_PROBE_ROUNDS):
            if not (probes := curiosity.choose(self._keeper.state, self._keeper.clock.now().at)):
                return
            self._absorb([self._answer(p) for p in probes if time.monotonic() < deadline])

    def _answer(self, probe: Probe) -> Pulse:
        """Run a probe. One that fails counts as having found nothing, and backs off."""
        about = probe.entity.subject
        name = about.source if probe.name == curiosity.FETCH else f"the {probe.name} probe"
        found, status = self._attempt(
            name, lambda: [runner.run(probe, self._settings, self._privacy)]
        )
        if probe.name == curiosity.FETCH:
            self.statuses[name] = status
        return found[0] if found else Pulse(about, probe=probe.name, failed=True)

    def _attempt(
        self, name: str, read: Callable[[], list[Pulse]]
    ) -> tuple[list[Pulse], SourceStatus]:
        try:
            return read(), SourceStatus("ok")
        except AbsentError as error:
            return [], SourceStatus("absent", str(error))
        except YantrikError as error:
            if name == "memory" and self.statuses[name] is _UNREAD:  # both start at once
                return [], SourceStatus("waiting", "the memory service has not answered yet")
            cause = fault = str(error)
        except OSError as error:
            cause = fault = error.strerror or type(error).__name__
        except Exception as error:  # noqa: BLE001 - one source must not stop the others
            cause, fault = "a fault; the log has the details", describe_fault(error)
        if self.statuses.get(name) != SourceStatus("failing", cause):
            # Not the name of a configured probe, which is the person's own word.
            log.warning("Reading %s failed: %s", name.partition("/")[0], fault)
        return [], SourceStatus("failing", cause)

    def _absorb(self, pulses: list[Pulse], polled: Collection[str] = ()) -> Counter[str]:
        """Take the pulses in, and return how many were ruled out, by source."""
        with self._privacy.current(lambda state: verdicts.needed_for(state, pulses)) as heard:
            kept = verdicts.admitted(self._keeper.state, pulses, heard.verdicts)
            self._keeper.change(lambda state, now: intake.absorb(state, kept, now, polled))
        return Counter(p.subject.source for p in pulses) - Counter(p.subject.source for p in kept)
