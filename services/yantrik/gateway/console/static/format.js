// Numbers and times, in the browser's own locale.

export const number = (value) => value.toLocaleString();

export const counted = (count, one, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

const formatter = (options) => {
  const format = new Intl.DateTimeFormat(undefined, options);
  // A bare date is a local day, which Date would read as midnight in UTC.
  return (iso) => format.format(new Date(iso.length === 10 ? `${iso}T12:00` : iso));
};

export const day = formatter({ dateStyle: "medium" });
export const clock = formatter({ timeStyle: "short" });
export const moment = formatter({ dateStyle: "medium", timeStyle: "short" });
export const weekdayMoment = formatter({
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const longDay = formatter({ weekday: "long", day: "numeric", month: "long", year: "numeric" });

export function dayHeading(iso) {
  const midnight = (date) => date.setHours(0, 0, 0, 0);
  const daysAgo = Math.round((midnight(new Date()) - midnight(new Date(iso))) / 86400e3);
  return ["Today", "Yesterday"][daysAgo] ?? longDay(iso);
}

export const lastPart = (path) => path.split("/").findLast(Boolean) ?? path;

export const kind = (name) => ({ user: "statement", file_edit: "file edit" })[name] ?? name;

export const writer = (name) => (name === "person" ? "you" : name);

/** Spells out what cannot be seen or would reorder the text, for what must be read exactly. */
export const exact = (text) =>
  text.replace(
    /[^\P{C}\n]|[^\P{Z} ]|\p{Default_Ignorable_Code_Point}/gu,
    (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`,
  );
