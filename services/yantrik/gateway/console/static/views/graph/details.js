// What goes with the picture: the chosen entity's or link's memories, and the links as a list.

import { act, deed } from "../../api.js";
import { h, replace } from "../../dom.js";
import { counted, day, number, writer } from "../../format.js";
import { live } from "../../live.js";
import { plainButton } from "../../parts/controls.js";
import { ask } from "../../parts/dialogs.js";
import { icon } from "../../parts/icons.js";
import { memoryCard } from "../../parts/memory.js";

const PAGE = 20;

const sentence = ({ subject, predicate, object }) => [
  h("bdi", h("b", subject)),
  " ",
  h("bdi", predicate),
  " ",
  h("bdi", h("b", object)),
];

function pager(offset, total, turnTo, name) {
  const end = Math.min(offset + PAGE, total);
  const turn = (label, place, disabled) =>
    plainButton(label, () => turnTo(place), { disabled, "data-key": `${name}-${label}` });
  return (
    total > PAGE &&
    h(
      "nav.pager",
      { "aria-label": `Pages of ${name}` },
      turn("Previous", offset - PAGE, !offset),
      h("span.muted.small", `${number(offset + 1)} to ${number(end)} of ${number(total)}`),
      turn("Next", end, end === total),
    )
  );
}

/** `item` is a node or an edge. */
export function chosenPane(item, vantage, { close, centre }) {
  const isLink = "predicate" in item;
  return h(
    "aside.card",
    {
      "aria-label": "Its memories",
      tabindex: -1,
      "data-key": "chosen",
      onkeydown: (event) => event.key === "Escape" && close(),
    },
    h(
      "header",
      h("h2", isLink ? sentence(item) : h("bdi", h("b", item.name))),
      plainButton(icon("close"), close, { class: "quiet", "aria-label": "Close" }),
    ),
    isLink
      ? h("p.line", origin(item), forgetButton(item, "chosen"))
      : plainButton("Show what is near it", centre),
    memoriesOf(isLink ? { triple: item.id } : { entity: item.name }, vantage),
  );
}

function memoriesOf(about, vantage) {
  let offset = 0;
  async function load() {
    const asked = { ...about, ...vantage, offset, limit: PAGE };
    const found = await act("memory", "graph_memories", asked);
    if (found.memories.length || !offset) return { ...found, offset };
    offset = 0;
    return load();
  }
  function turnTo(place) {
    offset = place;
    region.refresh();
    region.parentElement.scrollTop = 0;
  }
  function draw({ memories, total, source, offset }) {
    const group = (title, some) =>
      some.length > 0 && [h("h3", title), some.map((memory) => memoryCard(memory))];
    const others = memories.filter((memory) => memory.id !== source);
    const count = counted(total - (source ? 1 : 0), "memory", "memories");
    return [
      about.triple && !source && h("p.muted.small", "This link was added without a memory."),
      group(
        "It came from",
        memories.filter((memory) => memory.id === source),
      ),
      group(about.triple ? `Both are named in ${count}` : count, others),
      about.entity && !total && h("p.muted.small", "No memory names it. It has only its links."),
      pager(offset, total, turnTo, "memories"),
    ];
  }
  const region = live({ follows: ["memory", "grants"], load, draw });
  return region;
}

const origin = (triple) =>
  h("span.muted.small", `from ${writer(triple.writer)}, ${day(triple.recorded_at)}`);

function forgetButton(triple, place) {
  const { subject, predicate, object, namespace } = triple;
  const forget = () =>
    ask(
      "Forget this link?",
      [h("blockquote", sentence(triple)), h("p.muted", "A memory that it came from stays.")],
      "Forget for good",
      deed("memory", "forget_triples", { subject, predicate, object, namespace }, "Forgot it."),
      "danger",
    );
  return plainButton("Forget link", forget, {
    class: "quiet danger",
    "data-key": `${place}-${triple.id}`,
  });
}

/** Lists all links, or those of the chosen entity. The keyboard reaches a link here. */
export function linkList(edges, chosen, choose) {
  const isEntity = chosen && "key" in chosen;
  const some = edges.filter((edge) => !isEntity || [edge.from, edge.to].includes(chosen.key));
  const row = (edge) =>
    h(
      "li.line",
      plainButton(h("span", sentence(edge)), () => choose(edge), {
        class: "sentence-of-link",
        "data-item": true,
        "data-key": edge.id,
      }),
      origin(edge),
      forgetButton(edge, "listed"),
    );
  const [list, pages] = [h("ul.list"), h("div")];
  function show(offset) {
    replace(list, some.slice(offset, offset + PAGE).map(row));
    replace(pages, pager(offset, some.length, turnTo, "links"));
  }
  function turnTo(offset) {
    show(offset);
    list.querySelector("button").focus();
  }
  const place = Math.max(some.indexOf(chosen), 0);
  show(place - (place % PAGE));
  return [h("h2", isEntity ? ["Links of ", h("bdi", chosen.name)] : "Links"), list, pages];
}
