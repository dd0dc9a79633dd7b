// Asks every service for its revision and state, so that views fetch only what has changed.

import { describeAll, hasSession } from "./api.js";

const EVERY = 2000;
const listeners = new Set();
let timer,
  latest = 0;

export const pulse = { services: {}, trouble: null };

export const stateOf = (service) => pulse.services[service]?.state ?? {};

/** Calls back with the set of services that have changed. Returns a function that stops it. */
export function onPulse(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export async function beat() {
  clearTimeout(timer);
  if (!hasSession()) return;
  const mine = ++latest;
  const outcome = await describeAll().then(
    (services) => ({ services }),
    (error) => ({ error }),
  );
  if (mine !== latest || !hasSession()) return;
  const before = pulse.trouble ? {} : pulse.services;
  pulse.trouble = outcome.error?.message ?? null;
  pulse.services = outcome.services ?? pulse.services;
  const differs = (name) => pulse.services[name].revision !== before[name]?.revision;
  const changed = new Set(pulse.trouble ? [] : Object.keys(pulse.services).filter(differs));
  for (const listener of [...listeners]) listener(changed);
  // A hidden tab asks nothing, which lets its session end.
  if (!document.hidden) timer = setTimeout(beat, EVERY);
}

document.addEventListener("visibilitychange", beat);
