// The waiting decision: its buttons, the things that light up for it, and what a click on one of them means.

import { drawFace } from "./cards.js";
import { byId, fill, make, playerName, seatColour } from "./dom.js";
import { ending } from "./ending.js";
import { keysFor } from "./keys.js";
import { closeSheet, float, hide } from "./overlays.js";
import { answer, decisionOf, look, session, takesForcedMoves } from "./session.js";
import { isAwaitingConsent, takeBackButton, takeBackNews } from "./take_back.js";

const FORCED_DELAY = 700;

let picked = []; // the things clicked so far, where an option is about several
let decisionKey;
let forcing;
let revealedAt; // the decision at which a shared screen last changed hands

const idsOf = (element) =>
  `${element.dataset.thing ?? ""} ${element.dataset.also ?? ""} ${element.dataset.holds ?? ""}`
    .split(" ")
    .filter(Boolean)
    .map(Number);
const isAbout = (option, ids) => option.things.some((id) => ids.includes(id));

export function offered() {
  const options = session.table.decision?.options ?? [];
  return options.filter((option) => picked.every((ids) => isAbout(option, ids)));
}

export function drawPrompt() {
  const { table } = session;
  const key = `${decisionOf(table)} ${table.seat}`;
  if (key !== decisionKey) {
    [decisionKey, picked] = [key, []];
    retireSheet();
    hide("menu");
  }
  lightUp();
  const asking = offered().length > 0;
  const keys = keysFor(offered());
  const prompt = fill(
    byId("prompt"),
    takeBackNews(table),
    make(".lead", {}, asking ? question(table) : standing(table), takeBackButton(table)),
    asking &&
      make(
        ".options",
        {},
        offered().map((option, place) => button(option, keys[place], outOfSight(option))),
      ),
  );
  prompt.className = asking ? "asking" : table.asked === null ? "over" : "waiting";
  prompt.dataset.turn = table.turn;
  prompt.style.setProperty("--seat", seatColour(table.asked));
  takeForcedMove();
}

// An open sheet stays, or a tap that was meant for it would land on whatever lies beneath. But it no longer answers.
function retireSheet() {
  const sheet = byId("sheet");
  const buttons = [...sheet.querySelectorAll(".option:enabled")];
  for (const each of buttons) each.disabled = true;
  buttons[0]?.parentElement.after(make("p.aside.moved-on", {}, "The game has moved on."));
  for (const element of sheet.querySelectorAll(".live")) element.classList.remove("live");
}

const about = (seat, ...words) => make("p.question", {}, make("span.asked", {}, playerName(seat)), " ", words);

function question(table) {
  const past = session.at !== null && make("span.aside", {}, "An answer here starts a new branch.");
  const isBot = table.who[table.asked] !== "human";
  const standIn = !past && isBot && table.paused && make("span.aside", {}, "You are answering for a paused bot.");
  const back = picked.length > 0 && make("button.quiet", { onclick: unpick }, "Back");
  return about(table.asked, table.decision.prompt, past, standIn, back);
}

function standing(table) {
  if (table.asked === null) return ending(table);
  if (session.handOver !== null) return curtain(session.handOver);
  const isStill = table.designer && (table.paused || session.at !== null);
  const seeOptions = isStill && make("button.quiet", { onclick: () => look({ eyes: table.asked }) }, "See the options");
  return about(table.asked, doing(table), seeOptions);
}

function doing(table) {
  if (session.at !== null) return "is asked here.";
  if (table.plainlyForced) return "has only one option, so the screen need not change hands.";
  if (table.who[table.asked] === "human") return "is choosing…";
  if (table.paused) return table.designer ? "is paused." : "is waiting, as the bots are paused in the designer's view.";
  return isAwaitingConsent(table) ? "is waiting." : "is thinking…";
}

function curtain(seat) {
  const reveal = ({ detail }) => {
    if (detail > 1) return; // it may lie where the last player's button was
    revealedAt = decisionOf(session.table);
    look({ seat });
  };
  return make(
    ".curtain",
    {},
    make("p", {}, "Pass the screen to"),
    make("h2", {}, playerName(seat)),
    make("button.primary", { id: "reveal", onclick: reveal }, `I am ${playerName(seat)}`),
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
    hide("menu");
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
  hide("menu");
  drawPrompt();
}

export function takeForcedMove() {
  clearTimeout(forcing);
  const option = takesForcedMoves() && forcedOption(session.table);
  if (option) forcing = setTimeout(() => answer(option), FORCED_DELAY);
}

// The designer may be looking on while others play, so nothing is played for them. Nor is a quiet question
// answered for a player, since the others could tell from the pause that they had no choice.
function forcedOption(table) {
  if (table.designer || table.mustPretend || isAwaitingConsent(table)) return null;
  if (table.plainlyForced) return { index: 0, decision: decisionOf(table) }; // a player's who does not hold the screen
  if (revealedAt === decisionOf(table)) return null; // whoever has just been passed the screen needs time to read it
  return offered().length === 1 && picked.length === 0 ? offered()[0] : null;
}

// Whether the screen must change hands may depend on it.
byId("forced").addEventListener("change", () => look({}));
