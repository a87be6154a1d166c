// Making elements. A string child always becomes a text node, so an agent's words stay text.

export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  const namespace = "http://www.w3.org/2000/svg";
  return fill(document.createElementNS(namespace, tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function figure(title, explanation, ...content) {
  const caption = [html("h3", {}, title), html("p", { class: "muted" }, explanation)];
  return html("figure", {}, html("figcaption", {}, caption), content);
}

export const note = (text) => html("p", { class: "note", role: "alert" }, text);

const WHOLE = new Intl.NumberFormat("en");

export const number = (value) => WHOLE.format(value);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
