// Shows why a line of the log happened, and what made a number. What is open follows the game as it changes.

import { get, Refusal } from "./client.js";
import { byId, capital, fill, make } from "./dom.js";
import { anchorOf, lineAt } from "./line_anchors.js";
import { closeSheet, hide } from "./overlays.js";
import { complain, look, session, viewpoint } from "./session.js";
import { paragraph } from "./text.js";

let question = null; // gives the title and the content of what is open, as the game now stands
let answeredFor = null;
let wasReading = false; // whether a phone showed the log before the explanation took its place

const moment = () => JSON.stringify([session.table.stamp, viewpoint()]);
const aside = (text) => make("p.aside", {}, text);

export function explainLine(number) {
  const anchor = anchorOf(session.table, number);
  ask(async () => {
    const line = lineAt(session.table, anchor);
    markLine(line);
    if (line === null)
      return ["Why?", make("p.subject", {}, anchor.text), aside("This has not happened at this point.")];
    return ["Why?", reasons(await get("why", { ...viewpoint(), line }))];
  });
}

function reasons({ text, cards, steps, position }) {
  const travel = () => look({ at: position });
  return [
    make("p.subject", {}, text),
    make(".parties", {}, cards.map(party)),
    cards.length === 0 && aside("No card that you know of had a part in it."),
    chain(steps),
    position !== undefined && make("button", { id: "travel-here", onclick: travel }, `Go to decision ${position}`),
  ];
}

function party({ name, part, face, place, code }) {
  const numbers = [face?.cost, ...(face?.stats ?? [])].filter(Boolean);
  return make(
    ".party",
    { "--hue": face?.colour },
    make("p", {}, make("strong", {}, name), make("span.part-played", {}, part)),
    numbers.length > 0 && aside(`Printed: ${numbers.map(({ label, value }) => `${label} ${value}`).join(", ")}`),
    face?.text.map((line) => paragraph("p", line)),
    quotation(place, code),
  );
}

// With a name, that number comes first, and open.
export function explainNumbers(thing, name = null, part = null) {
  const opened = new Set([name]);
  let title = null;
  closeSheet();
  ask(async () => {
    markLine(null);
    const found = await get("numbers", { ...viewpoint(), thing, part }).catch(unlessRefused);
    title ??= found?.name ?? "Why?";
    // In another deal, or under edited scripts, the same id may be another card's.
    if (found?.name !== title) return [title, aside("It is not on the table at this point.")];
    const ordered = found.numbers.toSorted((one, other) => (other.name === name) - (one.name === name));
    return [title, ordered.length ? ordered.map((number) => details(number, opened)) : aside("It has no numbers.")];
  });
}

function unlessRefused(error) {
  if (!(error instanceof Refusal)) throw error;
}

function details({ name, label, text, steps }, opened) {
  const ontoggle = ({ target }) => (target.open ? opened.add(name) : opened.delete(name));
  return make(
    "details",
    { open: opened.has(name), ontoggle },
    make("summary", {}, capital(label), make("b", {}, text)),
    steps.length
      ? chain(steps)
      : aside(session.table.designer ? "It has not changed." : "You have not seen it change."),
  );
}

function chain(steps) {
  const drawn = steps.map(({ role, name, source, when, place, code }) =>
    make(
      "li",
      {},
      make("p", {}, make("span.role", {}, role), source && make("strong", {}, `${source}: `), name),
      when && aside(when),
      quotation(place, code),
    ),
  );
  return make("ol.chain", {}, drawn);
}

const quotation = (place, code) => place && [make("code", {}, code), make("small.place", {}, place)];

async function ask(asked) {
  if (session.handOver !== null) return; // the answer would be one seat's, on a screen that all can see
  if (!question) wasReading = document.body.classList.contains("reading");
  question = asked;
  await answer();
  if (question !== asked) return;
  byId("inspector").scrollTop = 0;
  document.body.classList.add("reading");
}

async function answer() {
  const asked = question;
  const askedAt = moment();
  answeredFor = askedAt;
  try {
    const [title, ...content] = await asked();
    if (question === asked && answeredFor === askedAt) show(title, content);
  } catch (error) {
    complain(error);
  }
}

export function followExplanation() {
  if (session.handOver !== null) closeInspector();
  else if (question && answeredFor !== moment()) answer();
}

function show(title, content) {
  const close = make("button", { onclick: closeInspector, "aria-label": "Close" }, "×");
  fill(byId("inspector"), make(".heading", {}, make("h2", {}, title), close), content).hidden = false;
}

function markLine(number) {
  byId("log").querySelector(".explained")?.classList.remove("explained");
  byId("log").querySelector(`[data-line="${number}"]`)?.classList.add("explained");
}

export function closeInspector() {
  if (question && !wasReading) document.body.classList.remove("reading");
  question = null;
  fill(byId("inspector"));
  hide("inspector");
  markLine(null);
}
