// A Battleship agent, for Node.js 26. It fires at random, but never at the same cell twice.
// It answers each line from the engine with one line: see docs/languages.md.
// Standard output is for those answers, so print anything else with console.error.
import { createInterface } from "node:readline";

let width, height, state, untried;

// Math.random takes no seed, and with it a run could not be repeated.
function randomBelow(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}

// A cell is [x, y], and [0, 0] is the bottom left.
function newGame() {
  untried = Array.from({ length: width * height }, (_, n) => [n % width, Math.floor(n / width)]);
}

// Start here: after a "hit", the rest of that ship is next to your last shot.
// `result` is "none", "miss", "hit" or "sunk". The opponent fired at (x, y), unless x is -1.
function hear(result, ship, x, y) {}

function nextShot() {
  return untried.splice(randomBelow(untried.length), 1)[0];
}

for await (const line of createInterface({ input: process.stdin })) {
  const [word, ...rest] = line.split(" ");
  const numbers = rest.map(Number);
  if (word === "turn" || word === "news") hear(rest[0], ...numbers.slice(1));
  if (word === "board") [width, height] = numbers;
  else if (word === "seed") [state] = numbers;
  else if (word === "start") console.log("ready Starter");
  else if (word === "turn") console.log(`fire ${nextShot().join(" ")}`);
  else if (word === "news" || word === "end") console.log("ok");
  else if (word === "game") {
    newGame();
    console.log("fleet random"); // or X Y DIRECTION for each ship: "fleet 0 0 up 5 2 right ..."
  }
}
