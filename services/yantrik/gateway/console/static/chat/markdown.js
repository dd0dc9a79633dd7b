// Draws Markdown from the parser's tokens. HTML stays text, and no image is loaded.

import { h } from "../dom.js";
import { Lexer } from "../vendor/marked/marked.esm.js";

const DEEPEST = 24;
const SCHEMES = ["http:", "https:", "mailto:"];
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };

const decoded = (text) =>
  text.replace(/&(amp|lt|gt|quot|apos|nbsp);/g, (_, name) => ENTITIES[name]);

/** Returns the address as the browser would open it, or null if it must not be a link. */
function target(href) {
  const url = URL.canParse(href) && new URL(href);
  // In https://bank.example@other.example, the first name only hides the second.
  return url && SCHEMES.includes(url.protocol) && !url.username && !url.password ? url.href : null;
}

/** Only the address itself can be clicked, so a label cannot hide where it leads. */
function link({ href, text }, label) {
  const url = target(decoded(href));
  const attributes = { href: url, target: "_blank", rel: "noopener noreferrer", dir: "ltr" };
  const address = url ? h("a", attributes, url.replace(/^mailto:/, "")) : h("bdi", href);
  const isBare = [text, `http://${text}`, `mailto:${text}`].includes(href);
  return isBare || !text ? address : [label, " (", address, ")"];
}

function table({ header, rows }, inner) {
  const cell = (tag) => (one) =>
    h(tag, { style: one.align && { "text-align": one.align } }, inner(one));
  const body = rows.map((row) => h("tr", row.map(cell("td"))));
  return h(
    "div.wide",
    { tabindex: 0 },
    h("table", h("thead", h("tr", header.map(cell("th")))), h("tbody", body)),
  );
}

const DRAW = {
  space: () => null,
  paragraph: (token, inner) => h("p", { dir: "auto" }, inner(token)),
  heading: (token, inner) => h("h3", { dir: "auto" }, inner(token)),
  blockquote: (token, inner) => h("blockquote", inner(token)),
  code: ({ text }) => h("pre", h("code", text)),
  hr: () => h("hr"),
  table,
  list: ({ ordered, start, items }, inner) =>
    h(
      ordered ? "ol" : "ul",
      { start: ordered && String(start), dir: "auto" },
      items.map((item) => h("li", inner(item))),
    ),
  checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  text: (token, inner) => (token.tokens ? inner(token) : decoded(token.text)),
  escape: ({ text }) => text,
  codespan: ({ text }) => h("code", text),
  br: () => h("br"),
  // In an answer, __init__ and "~5 to 10~" are more often meant as they are written.
  strong: (token, inner) => (token.raw[0] === "_" ? token.raw : h("strong", inner(token))),
  del: (token, inner) => (token.raw[1] === "~" ? h("del", inner(token)) : token.raw),
  em: (token, inner) => h("em", inner(token)),
  link: (token, inner) => link(token, inner(token)),
  image: (token) => ["Image: ", link(token, token.text)],
  def: ({ raw }) => h("p", raw.trim()),
  html: ({ raw, block }) => (block ? h("p", raw.trim()) : raw),
};

function draw(tokens, depth) {
  const inner = (token) => draw(token.tokens, depth + 1);
  return tokens.map((token) =>
    depth < DEEPEST && token.type in DRAW ? DRAW[token.type](token, inner) : token.raw,
  );
}

export function markdown(text) {
  try {
    return draw(Lexer.lex(text, { gfm: true }), 0);
  } catch {
    return h("p", text); // nested too deeply for the parser
  }
}
