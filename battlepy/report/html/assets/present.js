// The knockout for a projector, one scene at a time. The address holds only the scene's number.
//
// A scene is { heading, content, frames }. Its frames, if it moves, are a generator that draws one
// and yields how many milliseconds to leave it up.

import { amend, linkTo } from "./address.js";
import { bracketSoFar, fittedName, pairingName, rounds, seedOf } from "./bracket.js";
import { knockout, sidesFrom } from "./data.js";
import { counted, html, number } from "./dom.js";
import { LiveGame } from "./live_game.js";
import { Scoreboard } from "./scoreboard.js";

const [OPENING_PAUSE, WHOLE_MATCH, SLOWEST_GAME, QUICKEST_FRAME] = [1200, 11000, 600, 30];
const KEYS = "Space, → or a tap goes on · ← goes back · ↓ skips to the next match · F fills the screen";
const CONFETTI = 70;

export function presentSection(section) {
  const title = document.querySelector("h1").textContent;
  const scenes = sceneList(title);
  let [at, frames, timer, isSkipping] = [0, null, null, false];

  const halt = () => clearTimeout(timer);
  const tick = () => {
    const { value, done } = frames.next();
    if (done) frames = null;
    else timer = setTimeout(tick, value);
  };
  const finish = () => {
    halt();
    isSkipping = true;
    while (frames && !frames.next().done);
    [frames, isSkipping] = [null, false];
  };
  const goTo = (index) => scenes[index] && amend("present", [String(index + 1)]);
  const onwards = () => (frames ? finish() : goTo(at + 1));
  const back = () => {
    goTo(at - 1);
    finish();
  };
  const skip = () => goTo(scenes.findIndex(({ isBracket }, index) => isBracket && index > at));
  const fill = () => (document.fullscreenElement ? document.exitFullscreen() : section.requestFullscreen());
  const actions = {
    ...{ " ": onwards, Enter: onwards, ArrowRight: onwards, PageDown: onwards },
    ...{ ArrowLeft: back, PageUp: back, ArrowDown: skip, Home: () => goTo(0), f: fill, F: fill },
  };

  addEventListener("keydown", (event) => {
    const action = document.body.classList.contains("presenting") && actions[event.key];
    const isOnLink = event.key === "Enter" && event.target.closest("#present a");
    if (!action || isOnLink || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    // A key that is held down would run through the results.
    if (!event.repeat) action();
  });
  section.addEventListener("click", ({ target }) => target.closest("a") || onwards());

  const show = ([word]) => {
    halt();
    document.body.classList.toggle("presenting", Boolean(word));
    if (!word) {
      if (document.fullscreenElement === section) document.exitFullscreen();
      return section.replaceChildren();
    }
    at = word - 1;
    const caption = html("p", { class: "caption", role: "status" });
    const say = (words) => caption.replaceChildren(...[words || []].flat(2));
    const scene = scenes[at].make({ say, isSkipping: () => isSkipping });
    const names = scene.heading ? [html("span", {}, title), html("h2", {}, scene.heading)] : [];
    section.replaceChildren(html("header", {}, names), scene.content, caption);
    frames = scene.frames;
    if (frames) tick();
  };
  const settle = ([word]) => [/^\d+$/.test(word) && scenes[word - 1] ? word : "1"];
  return { show, settle, halt, alone: true };
}

function sceneList(title) {
  const scenes = [{ make: () => titleScene(title) }];
  const told = [];
  for (const pairing of rounds.flatMap(({ pairings }) => pairings).filter(({ isBye }) => !isBye)) {
    const count = told.length;
    scenes.push({ isBracket: true, make: (stage) => bracketScene(stage, told.slice(0, count), pairing) });
    if (!pairing.match) return scenes;
    scenes.push(...matchScenes(pairing));
    told.push(pairing);
  }
  return [...scenes, { make: () => winnerScene(title, told) }];
}

/** The boards come out at each match point. To wait for the deciding game would give it away. */
function* matchScenes(pairing) {
  const { matchPoints, deciding, match } = pairing;
  const scene = (make, ...games) => ({ make: (stage) => make(stage, pairing, ...games) });
  let played = 0;
  for (const game of matchPoints) {
    if (game > played + 1) yield scene(scoreScene, played, game - 1);
    yield scene(gameScene, game);
    played = game;
  }
  yield scene(scoreScene, played, match.games);
  if (deciding > played) yield scene(gameScene, deciding);
}

function titleScene(title) {
  const field = `${counted(knockout.seeding.length, "agent")} · ${counted(knockout.games, "game")} a match`;
  const heading = html("h2", { class: "title" }, fittedName({ name: title }));
  const lines = [heading, html("p", {}, field), html("small", {}, KEYS)];
  return { content: html("div", { class: "poster" }, html("div", { class: "sonar" }), lines) };
}

function bracketScene({ say }, told, next) {
  const [upper, lower] = next.pair.map((agent) => html("bdi", {}, agent?.name));
  say(next.match ? [upper, " against ", lower] : "The rest has yet to be played");
  return { heading: pairingName(next), content: bracketSoFar(told, next) };
}

function scoreScene({ say, isSkipping }, pairing, from, to) {
  const board = new Scoreboard(pairing);
  const stride = Math.ceil((QUICKEST_FRAME * knockout.games) / WHOLE_MATCH);
  const pause = Math.min((stride * WHOLE_MATCH) / knockout.games, SLOWEST_GAME);
  function* frames() {
    for (let game = from; game < to && !isSkipping(); game += stride) {
      board.show(game);
      yield game === from ? OPENING_PAUSE : game < knockout.games ? pause : SLOWEST_GAME;
    }
    board.show(to);
    const isOver = to === pairing.match.games;
    say(isOver ? board.declare(pairing.round === rounds.length - 1) : board.matchPointWords(to + 1));
  }
  const content = html("div", { class: "duel" }, board.element, board.charts);
  return { heading: pairingName(pairing), content, frames: frames() };
}

function gameScene({ say, isSkipping }, pairing, id) {
  const [board, game] = [new Scoreboard(pairing), new LiveGame(pairing, id)];
  const isLive = pairing.matchPoints.includes(id);
  function* frames() {
    board.show(id - 1, true);
    for (let step = 0; step < game.shots && !isSkipping(); step++) {
      game.show(step);
      say(game.news(step) ?? (isLive && board.matchPointWords(id)));
      yield step ? game.pauseAfter(step) : OPENING_PAUSE;
    }
    game.show(game.shots);
    board.show(id);
    say([game.news(game.shots), id === pairing.deciding ? ". That decides it" : ". The match goes on"]);
  }
  return {
    heading: `${pairingName(pairing)} · ${isLive ? "Match point" : "The deciding game"}`,
    content: html("div", { class: "duel on-boards" }, board.element, game.element),
    frames: frames(),
  };
}

function winnerScene(title, told) {
  const { winner } = told.at(-1);
  const victories = told.filter((pairing) => pairing.winner === winner).map((pairing) => {
    const [own, rival] = sidesFrom(winner, pairing.match);
    const score = `${number(own.wins)} : ${number(rival.wins)}${pairing.deciding ? "" : ", by lot"}`;
    const name = html("small", {}, rounds[pairing.round].name);
    return html("li", {}, name, html("b", {}, score), fittedName(rival.agent));
  });
  const confetti = Array.from({ length: CONFETTI }, () => {
    return html("i", { style: `--x: ${Math.random()}; --late: ${Math.random()}; --turn: ${Math.random()}` });
  });
  const lines = [
    html("div", { class: "confetti" }, confetti),
    html("p", {}, title),
    html("h2", {}, fittedName(winner)),
    html("p", {}, `Seed ${seedOf(winner)}, and the winner`),
    html("ol", {}, victories.slice(-4)),
    html("a", { href: linkTo("bracket") }, "See the whole report"),
  ];
  return { content: html("div", { class: "poster winner" }, lines) };
}
