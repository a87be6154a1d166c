// The address is the page's only state. Each section has a list of words in it, which say what is
// open there, and the section that comes first is the one in view:
//
//   #crosstable&match=a.py/b.py/game-7&agent=a.py
//
// A link names only its own section. Following it keeps what is open in the others.

// Browsers refuse to change the address more than about three times a second, for long.
const WRITE_GAP = 400;
const WRITE_BURST = 20;

const sections = new Map();
let opened = new Map();
let nextWrite = -Infinity;
let lateWrite = null;

export const linkTo = (name, words = []) => format(new Map([[name, words]]));

/**
 * Makes a section follow the address. Call it before followAddress.
 * show(words): draws what the words name, and may return the element to bring into view.
 * settle(words): what the address holds once the section is in view, such as a default.
 * halt(): stops whatever calls amend on a timer, since the reader has gone elsewhere.
 * alone: it hides the rest of the page, so it is open only while it is in view.
 */
export function addSection(name, { show, settle = (words) => words, halt, alone } = {}) {
  sections.set(name, { show, settle, halt, alone, shown: null, target: null });
}

/** Opens something as a new step in the history, and leaves the page where it is. */
export function choose(name, words) {
  push(new Map([[name, words]]));
}

/** The same with no new step, for what changes often. */
export function amend(name, words) {
  opened = merged(new Map([[name, words]]));
  draw();
  nextWrite = Math.max(nextWrite, performance.now() - WRITE_BURST * WRITE_GAP);
  if (nextWrite <= performance.now()) write();
  else lateWrite ??= setTimeout(write, nextWrite - performance.now());
}

export function followAddress() {
  arrive(false);
  addEventListener("popstate", () => arrive(Boolean(history.state)));
  addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    push(parse(link.hash), link);
    reveal({ fromTop: !link.hash.includes("=") });
  });
}

/** By a link from outside, a typed address, a reload, Back or Forward. */
function arrive(isReturn) {
  haltAll();
  const visit = history.state ?? {};
  opened = new Map();
  opened = merged(parse(location.hash));
  draw();
  write(visit);
  // The browser scrolls an earlier visit back to where it was left.
  if (!isReturn) reveal();
  else if (visit.leftBy) document.querySelector(visit.leftBy)?.focus({ preventScroll: true });
}

function push(changes, link) {
  haltAll();
  const holder = link?.closest("[id]");
  const leftBy = holder && `#${holder.id} [href="${CSS.escape(link.getAttribute("href"))}"]`;
  write({ leftBy });
  const before = format(opened);
  opened = merged(changes);
  if (format(opened) !== before) history.pushState({}, "", format(opened));
  draw();
}

function haltAll() {
  for (const { halt } of sections.values()) halt?.();
}

function write(visit = history.state) {
  clearTimeout(lateWrite);
  lateWrite = null;
  nextWrite += WRITE_GAP;
  history.replaceState(visit, "", opened.size ? format(opened) : null);
}

function merged(changes) {
  const next = new Map([...changes, ...[...opened].filter(([, words]) => words.length)]);
  for (const [name, words] of changes) if (words.length) next.set(name, words);
  const [viewed] = next.keys();
  for (const [name, { alone }] of sections) if (alone && name !== viewed) next.delete(name);
  if (sections.has(viewed)) next.set(viewed, sections.get(viewed).settle(next.get(viewed)));
  return next;
}

function draw() {
  for (const [name, section] of sections) {
    const words = opened.get(name) ?? [];
    if (section.shown === linkTo(name, words)) continue;
    section.shown = linkTo(name, words);
    section.target = section.show?.(words);
  }
  document.getElementById("unknown-address").hidden = [...opened].every(([n]) => sections.has(n));
}

function reveal({ fromTop = false } = {}) {
  const [name] = opened.keys();
  if (name === undefined) return;
  const section = document.getElementById(sections.has(name) ? name : "unknown-address");
  const target = (!fromTop && sections.get(name)?.target) || section;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

function format(state) {
  const parts = [...state].map(([name, words]) => {
    return words.length ? `${name}=${words.map(encode).join("/")}` : name;
  });
  return `#${parts.join("&")}`;
}

function parse(hash) {
  const parts = hash.slice(1).split("&").filter(Boolean);
  // "#match-7" is short for "#match=7".
  const fields = parts.map((part) => part.match(/^(\w*)[=-]?(.*)$/));
  return new Map(fields.map(([, name, words]) => [name, words.split("/").filter(Boolean).map(decode)]));
}

// Brackets too, since mail and chat programs end a link at one.
function encode(word) {
  return encodeURIComponent(word).replace(/[!'()*]/g, (c) => `%${c.charCodeAt().toString(16)}`);
}

// Unlike decodeURIComponent, this takes a link that was cut short.
function decode(word) {
  return new URLSearchParams(`word=${word.replaceAll("+", "%2B")}`).get("word");
}
