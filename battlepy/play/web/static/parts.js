// Small pieces of the page. Text always goes in as text: an agent chooses its name and its errors.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Lists a fleet, each ship with a pip for each cell. stateOf(ship, index) is a word or "". */
export function drawRoster(list, ships, stateOf = (ship) => (ship.sunk ? "sunk" : "")) {
  const items = ships.map((ship, index) => {
    const pips = Array.from({ length: ship.size }, (_, pip) => element("i", pip < ship.hits ? "hit" : ""));
    const state = stateOf(ship, index);
    const hull = Object.assign(element("span", "pips", ...pips), {
      role: "img",
      ariaLabel: [`${ship.size} cells`, `${ship.hits} hit`, state].filter(Boolean).join(", "),
    });
    return element("li", state, element("span", "name", ship.name), hull);
  });
  list.replaceChildren(...items);
}
