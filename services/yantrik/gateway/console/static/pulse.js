// Asks every service for its revision and state, so that views fetch only what has changed.

import { describe, hasSession } from "./api.js";

const EVERY = 2000;
const listeners = new Set();

export const pulse = { services: {}, trouble: null };

export const stateOf = (service) => pulse.services[service]?.state ?? {};

/** Returns why a service did not answer the last pulse, or null if it did. */
export const silenceOf = (service) =>
  pulse.services[service]?.revision === null ? stateOf(service).health.summary : null;

/**
 * Calls the listener with the set of services that have changed, and the list of those asked.
 * Returns a function that stops it.
 */
export function onPulse(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function follower(services) {
  let timer, failed;
  let latest = 0;
  return async function ask() {
    clearTimeout(timer);
    if (!hasSession()) return;
    const mine = ++latest;
    const found = await describe(services).catch((error) => error);
    if (mine !== latest || !hasSession()) return;
    const differs = (name) => failed || found[name].revision !== pulse.services[name]?.revision;
    const changed = new Set(found instanceof Error ? [] : services.filter(differs));
    failed = found instanceof Error;
    pulse.trouble = failed ? found.message : null;
    if (!failed) Object.assign(pulse.services, found);
    for (const listener of [...listeners]) listener(changed, services);
    // A hidden tab asks nothing, which lets its session end.
    if (!document.hidden) timer = setTimeout(ask, EVERY);
  };
}

// Polled separately, so that a slow service cannot keep a forgotten memory on the page.
const [first, ...rest] = [["memory", "grants"], ["brain"], ["shell", "vault", "gateway"]].map(
  follower,
);

export function beat() {
  for (const ask of rest) ask();
  return first();
}

document.addEventListener("visibilitychange", beat);
