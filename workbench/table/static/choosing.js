// The waiting decision: its buttons, the things that light up for it, and what a click on one of them means.

import { drawFace } from "./cards.js";
import { byId, fill, make, playerName, seatColour } from "./dom.js";
import { closeSheet, float, hide } from "./overlays.js";
import { act, answer, look, session } from "./session.js";

export const KEYS = "123456789abcdefghijklmnopqrstuvwxyz";
const FORCED_DELAY = 700;

let picked = []; // the things clicked so far, where an option is about several
let decisionKey;
let forcing;

const idsOf = (element) =>
  `${element.dataset.thing ?? ""} ${element.dataset.also ?? ""} ${element.dataset.holds ?? ""}`
    .split(" ")
    .filter(Boolean)
    .map(Number);
const isAbout = (option, ids) => option.things.some((id) => ids.includes(id));

export function offered() {
  const options = (session.handOver === null && session.table.decision?.options) || [];
  return options.filter((option) => picked.every((ids) => isAbout(option, ids)));
}

export function drawPrompt() {
  const { table } = session;
  const key = `${table.turn} ${table.designer?.position} ${table.seat}`;
  if (key !== decisionKey) [decisionKey, picked] = [key, []];
  hide("menu");
  lightUp();
  const asking = offered().length > 0;
  const prompt = fill(byId("prompt"), asking ? question(table) : standing(table));
  prompt.className = asking ? "asking" : table.asked === null ? "over" : "waiting";
  prompt.dataset.turn = table.turn;
  prompt.style.setProperty("--seat", seatColour(table.asked));
  takeForcedMove();
}

function question(table) {
  const past = session.at !== null && make("span.aside", {}, "An answer here starts a new branch.");
  const back = picked.length > 0 && make("button.quiet", { onclick: unpick }, "Back");
  return [
    make("p.question", {}, make("span.asked", {}, playerName(table.asked)), table.decision.prompt, past, back),
    make(
      ".options",
      {},
      offered().map((option, place) => button(option, KEYS[place], outOfSight(option))),
    ),
  ];
}

function standing(table) {
  if (session.handOver !== null) return make("p.question", {}, `${playerName(session.handOver)} is next.`);
  if (table.asked !== null) {
    const bot = table.who[table.asked] !== "human";
    const doing =
      session.at !== null
        ? "is asked here."
        : bot && table.paused
          ? "is paused."
          : bot
            ? "is thinking…"
            : "is choosing…";
    return make("p.question", {}, make("span.asked", {}, playerName(table.asked)), doing);
  }
  const failed = `The rules have failed here. ${table.designer ? "" : "The designer's view says why."}`;
  const ending = table.failed ? failed : table.log.findLast(([, style]) => style === "end")?.[0];
  return make(
    "p.question",
    {},
    make("strong", { id: "outcome" }, ending),
    make("button.primary", { onclick: () => act("again") }, "New game"),
  );
}

// A card that is not spread on the table, such as one in a pile, is drawn in its button.
function outOfSight(option) {
  const visible = (selector) => byId("felt").querySelector(selector);
  if (option.things.some((id) => visible(`[data-thing="${id}"], [data-also~="${id}"]`))) return [];
  return option.faces.filter((face) => !visible(`[data-design="${face}"]`)).slice(0, 1);
}

function button(option, key, faces = []) {
  const point = (on) => () => {
    for (const element of byId("felt").querySelectorAll(".live")) {
      element.classList.toggle("pointed", on && optionsFor(element).includes(option));
    }
  };
  return make(
    `button.option${faces.length ? ".illustrated" : ""}`,
    {
      "data-option": option.index,
      "aria-keyshortcuts": key,
      onclick: (event) => event.detail < 2 && choose(option),
      onpointerenter: point(true),
      onpointerleave: point(false),
      onfocus: point(true),
      onblur: point(false),
    },
    faces.map((face) =>
      make(".picture", { "data-face": face, "aria-hidden": "true" }, drawFace(session.table.faces[face])),
    ),
    make("span", {}, key && make("kbd", { "aria-hidden": "true" }, key), option.label),
  );
}

export function choose(option) {
  clearTimeout(forcing);
  closeSheet();
  hide("menu");
  answer(option);
}

export function optionsFor(element) {
  const design = Number(element.dataset.design ?? -1);
  const ids = idsOf(element);
  if (design < 0) return offered().filter((option) => isAbout(option, ids));
  // A design printed on a card, such as a move, counts only on the asked player's side.
  const holder = element.closest("[data-thing]");
  const own = element.closest(".side")?.classList.contains("asked");
  const fits = (option) =>
    option.things.length ? holder && isAbout(option, idsOf(holder)) : own && !element.closest(".hand");
  return offered().filter((option) => option.faces.includes(design) && fits(option));
}

export function lightUp(root = byId("felt")) {
  for (const element of root.querySelectorAll("[data-thing], [data-holds], [data-design]")) {
    const live = optionsFor(element).length > 0;
    element.classList.toggle("live", live);
    element.classList.toggle(
      "picked",
      picked.some((ids) => ids.includes(Number(element.dataset.thing))),
    );
    if (live) element.tabIndex = 0;
  }
}

// On a touch screen there is no hovering to read a card by, so a tap shows it before it is played.
export function pick(element, closeUp = null) {
  const options = optionsFor(element);
  if (options.length === 1 && !closeUp) return choose(options[0]);
  const differ = (option) => option.things.join() !== options[0].things.join();
  if (options.some(differ) && !picked.some((ids) => ids.includes(Number(element.dataset.thing)))) {
    picked.push(idsOf(element));
    closeSheet();
    return drawPrompt();
  }
  const buttons = make(
    ".options",
    {},
    options.map((option) => button(option)),
  );
  if (closeUp) return closeUp(buttons);
  hide("preview");
  const menu = float("menu", element, buttons);
  closeSheet();
  menu.querySelector("button").focus();
}

export function unpick() {
  picked = [];
  drawPrompt();
}

export function takeForcedMove() {
  clearTimeout(forcing);
  const { table } = session;
  const forced = offered().length === 1 && !picked.length && session.at === null && table.seats.includes(table.asked);
  // The designer may be looking on while others play, so nothing is played for them. Nor is a quiet question
  // answered for a player, since the others could tell from the pause that they had no choice.
  if (forced && !table.designer && !table.mustPretend && byId("forced").checked)
    forcing = setTimeout(() => answer(offered()[0]), FORCED_DELAY);
}

export function curtain() {
  const seat = session.handOver;
  return make(
    ".curtain",
    { "--seat": seatColour(seat) },
    make("p", {}, "Pass the screen to"),
    make("h2", {}, playerName(seat)),
    make("button.primary", { id: "reveal", onclick: () => look({ seat }) }, `I am ${playerName(seat)}`),
  );
}
