// Charts that stretch with their box. Their labels are ordinary text, so those do not stretch.

import { h, svg } from "../dom.js";
import { counted, day, moment } from "../format.js";

/** One bar for each period. It is one stop for Tab, and the arrow keys move within it. */
export function bars({ unit, bars: periods }, chosen, choose) {
  const most = Math.max(...periods.map((period) => period.count));
  const buttons = periods.map((period) => {
    const span =
      unit === "day" ? day(period.since) : `${day(period.since)} to ${day(period.until)}`;
    const label = `${span}: ${counted(period.count, "memory", "memories")}`;
    const inside = chosen.since <= period.since && period.until <= chosen.until;
    return h("button", {
      type: "button",
      title: label,
      "aria-label": label,
      "aria-pressed": String(inside),
      "data-key": period.since,
      tabindex: -1,
      disabled: !period.count,
      style: { "--level": `${(100 * period.count) / most}%` },
      onclick: () => choose(inside ? null : period),
    });
  });
  const stops = buttons.filter((one) => !one.disabled);
  stops.at(-1).tabIndex = 0;
  const onkeydown = ({ key, target }) =>
    stops[stops.indexOf(target) + { ArrowLeft: -1, ArrowRight: 1 }[key]]?.focus();
  return h(
    "figure.timeline",
    h("div.bars", { role: "group", "aria-label": "Timeline", onkeydown }, buttons),
    h(
      "figcaption.axis",
      h("span", day(periods[0].since)),
      h("span", `by ${unit}, up to ${most.toLocaleString()}`),
      h("span", day(periods.at(-1).until)),
    ),
  );
}

const GAP = 45 * 60e3; // a longer gap between samples means the brain was not running

/** Points are [time in ms, level from 0 to 1], oldest first. */
export function plot(title, about, points) {
  const [start, end] = [points[0][0], points.at(-1)[0]];
  const x = (time) => (end > start ? (100 * (time - start)) / (end - start) : 100);
  const steps = points.map(([time, level], n) => {
    const place = `${x(time).toFixed(2)} ${(100 - 100 * level).toFixed(1)}`;
    return n && time - points[n - 1][0] <= GAP ? `L${place}` : `M${place}h0`;
  });
  const levels = points.map(([, level]) => level),
    now = levels.at(-1);
  const summary = `${title}: now ${now.toFixed(2)}, between ${Math.min(...levels).toFixed(2)} and ${Math.max(...levels).toFixed(2)}`;
  return h(
    "figure.card.plot",
    h("figcaption", h("h3", title), h("b", now.toFixed(2)), h("p.muted", about)),
    h("div.scale", h("span", "1"), h("span", "0")),
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": summary },
      svg("path.grid", { d: "M0 0H100M0 50H100M0 100H100" }),
      svg("path.line", { d: steps.join("") }),
      svg("path.dot", { d: `M100 ${100 - 100 * now}h0` }),
    ),
    h("p.axis", h("span", moment(new Date(start).toISOString())), h("span", "now")),
  );
}
