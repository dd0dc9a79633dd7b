// Building elements. A string only ever becomes a text node, and the page's policy enforces it.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style")
      for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) =>
  [children].flat(Infinity).filter((child) => child !== false && child != null && child !== "");

function maker(create) {
  return (selector, ...rest) => {
    const [tag, ...classes] = selector.split(".");
    const element = create(tag);
    const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
    fill(element, attributes, rest);
    if (classes.length) element.classList.add(...classes);
    return element;
  };
}

/** h("p.note", {attributes}, ...children). The attributes may be left out. */
export const h = maker((tag) => document.createElement(tag));
export const svg = maker((tag) => document.createElementNS(SVG, tag));

export function replace(parent, ...children) {
  parent.replaceChildren(...present(children));
}

/** A keydown handler for keys that are pressed on the element itself. */
export const onKeys = (keys, deed) => (event) => {
  if (!keys.includes(event.key) || event.target !== event.currentTarget) return;
  event.preventDefault();
  deed();
};
