// A match's two charts. Places are in percent, so a chart fits any width without a redraw.

import { counted, figure, html, number, percent, svg } from "./dom.js";

const at = (share) => percent(share, 2);

export function sideName(name, side) {
  const marker = html("i", { class: `marker side${side}` });
  return html("span", { class: "side-name" }, marker, html("bdi", {}, name));
}

export function winRateChart(match) {
  const { games, blockEdges } = match;
  const blocks = blockEdges.slice(1).map((to, before) => {
    const from = blockEdges[before] + 1;
    return { from, to, size: to - from + 1, x: (from - 1 + to) / 2 / games };
  });
  const rules = [0, 0.25, 0.5, 0.75, 1].map((rate) => rule(1 - rate, percent(rate), rate === 0.5));
  const ticks = roundNumbers(1, games).map((game) => tick((game - 0.5) / games, game));
  const curves = match.sides.map((side, index) => curve(side, index, blocks));
  const [least, most] = [Math.floor, Math.ceil].map((round) => round(games / blocks.length));
  const size = `${least < most ? `${number(least)} or ` : ""}${counted(most, "game")}`;
  const explanation = `Each point is ${size}. A steady rise shows learning; a jump may be luck.`;
  return chart(match, "Win rate over time", explanation, "Game", [rules, ticks, curves]);
}

function curve({ agent, blockWins }, side, blocks) {
  const points = blocks.map((block, index) => {
    const wins = blockWins[index];
    const games = `${number(block.from)} to ${number(block.to)}`;
    const title = `${agent.name} won ${number(wins)} of games ${games}`;
    return { x: at(block.x), y: at(1 - wins / block.size), title };
  });
  const lines = points.slice(1).map(({ x, y }, before) => {
    return svg("line", { x1: points[before].x, y1: points[before].y, x2: x, y2: y });
  });
  const dots = points.map(({ x, y, title }) => {
    const dot = side ? svg("rect", { x, y, width: 6, height: 6 }) : svg("circle", { cx: x, cy: y });
    dot.append(svg("title", {}, title));
    return dot;
  });
  return svg("g", { class: `curve side${side}` }, lines, dots);
}

export function shotsChart(match) {
  const { leastShots, binSpan, sides } = match;
  const title = "Shots to win";
  const bins = sides[0].binWins.length;
  if (!bins) return figure(title, "No game of this match was won by sinking the fleet.");
  const tallest = Math.max(...sides.flatMap((side) => side.binWins));
  const top = Math.ceil(tallest / roundStep(tallest)) * roundStep(tallest);
  const range = bins * binSpan;
  const rules = [rule(0, number(top)), rule(0.5, "0", true), rule(1, number(top))];
  const ticks = roundNumbers(leastShots, leastShots + range - 1).map((shots) => {
    return tick((shots - leastShots + 0.5) / range, shots);
  });
  const bars = sides.map((_, side) => svg("g", { class: `bars side${side}` }, row(match, side, top)));
  const explanation = "Games won by sinking the fleet, for each side.";
  return chart(match, title, explanation, "Shots", [rules, ticks, bars]);
}

function row({ leastShots, binSpan, sides }, side, top) {
  const { agent, binWins } = sides[side];
  return binWins.map((wins, bin) => {
    const from = leastShots + bin * binSpan;
    const shots = binSpan > 1 ? `${from} to ${from + binSpan - 1}` : from;
    const length = wins / top / 2;
    const across = { x: at((bin + 0.08) / binWins.length), width: at(0.84 / binWins.length) };
    const title = svg("title", {}, `${agent.name} won ${counted(wins, "game")} in ${shots} shots`);
    const upright = { y: at(side ? 0.5 : 0.5 - length), height: at(length) };
    return wins && svg("rect", { ...across, ...upright }, title);
  });
}

function chart(match, title, explanation, axisName, marks) {
  const name = svg("text", { x: "50%", y: "100%", dy: 36, class: "tick" }, axisName);
  const plot = svg("svg", { role: "img", "aria-label": title }, marks, name);
  const names = match.sides.map(({ agent }, side) => sideName(agent.name, side));
  const legend = html("p", { class: "legend" }, names);
  return figure(title, explanation, html("div", { class: "chart" }, plot), legend);
}

function rule(y, label, strong = false) {
  const line = { x1: 0, x2: "100%", y1: at(y), y2: at(y), class: strong ? "rule strong" : "rule" };
  return [svg("line", line), svg("text", { x: -8, y: at(y), dy: 4, class: "level" }, label)];
}

function tick(x, value) {
  return svg("text", { x: at(x), y: "100%", dy: 19, class: "tick" }, number(value));
}

/** 1, 2 or 5 times a power of ten, so that about five steps cover the range. */
function roundStep(range) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(range / 5)));
  return [1, 2, 5, 10].map((times) => times * power).find((step) => range / step <= 5);
}

function roundNumbers(least, most) {
  const step = roundStep(most - least + 1);
  const first = Math.ceil(least / step) * step;
  return Array.from({ length: Math.floor((most - first) / step) + 1 }, (_, n) => first + n * step);
}
