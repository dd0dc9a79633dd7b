// Calling the services. The session's token stays in this tab, and is never a cookie.

const TOKEN = "yantrik-session";
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
// The actions that read or show no time, and so take no zone.
const UNZONED = /^grants\/|^shell\/(?!chat$|resume$)/;

export const events = new EventTarget();

export class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function post(path, body = {}, token = sessionStorage.getItem(TOKEN)) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  let response, reply;
  try {
    response = await fetch(`/console/${path}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(path === "pulse" ? 15e3 : 150e3),
    });
    reply = await response.json();
  } catch {
    throw new Failure("The gateway or the arbiter does not answer. See: yantrik status", 0);
  }
  if (response.ok) return reply;
  if (response.status === 401 && token === sessionStorage.getItem(TOKEN)) leave(reply.error);
  throw new Failure(
    reply.error.replace(/^(GRANT|STALE|Bad argument '(?:at|until)'): (.)/, (_, lead, first) =>
      first.toUpperCase(),
    ),
    response.status,
  );
}

export const hasSession = () => sessionStorage.getItem(TOKEN) !== null;

export async function enter(link) {
  sessionStorage.setItem(TOKEN, (await post("session", {}, link)).token);
}

export function leave(reason, { keepsDrafts = true } = {}) {
  sessionStorage.removeItem(TOKEN);
  events.dispatchEvent(new CustomEvent("left", { detail: { reason, keepsDrafts } }));
}

export const describe = (services) => post("pulse", { services });

export function act(service, action, args = {}) {
  const name = `${service}/${action}`;
  return post(`act/${name}`, UNZONED.test(name) ? args : { zone, ...args });
}

/** Makes a button's handler, which runs an action and returns the message `done`. */
export const deed = (service, action, args, done) => async () => {
  await act(service, action, args);
  return done;
};
