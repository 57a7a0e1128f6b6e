// Draws one thing: a card with its face up or down, a playing card, or a token.

import { drawCounters } from "./counters.js";
import { capital, make, seatColour } from "./dom.js";
import { direction, initials, paragraph, pictureAddress, withIcons } from "./text.js";

// With nothing to read on it, a thing takes less room as a token.
export const isPlain = (face) =>
  !(face.text.length || face.parts.length || face.rows.length || face.cost || face.stats.length > 1);

// A playing card has only a number, or two signs such as a rank and a suit.
const signsOf = (face) => face.tags.map((each) => each.symbol).filter(Boolean);
const isPlayingCard = (face) => isPlain(face) && !face.art && (face.stats.length === 1 || signsOf(face).length > 1);

// Such as "Q♠". Any other card goes by its name.
export function shortName(face) {
  if (!isPlayingCard(face) || !face.symbol) return face.name;
  const rank =
    face.stats[0]?.value ??
    signsOf(face)
      .filter((sign) => sign !== face.symbol)
      .join("");
  return `${rank}${face.symbol}`;
}

export function drawThing(thing, faces, size = "") {
  const face = faces[thing.face];
  const isToken = face && !isPlayingCard(face) && (size === "small" || (isPlain(face) && !size));
  const element = !face ? back(thing) : isToken ? token(face, thing) : drawFace(face, thing);
  if (size) element.classList.add(size);
  if (thing.told) element.append(drawTold(thing));
  return stamped(element, thing);
}

export const carriedBy = (thing) => thing.zones.filter((zone) => !zone.hidden).flatMap((zone) => zone.things);

export function stamped(element, thing) {
  element.dataset.thing = thing.id;
  element.tabIndex = thing.back ? -1 : 0;
  element.setAttribute("role", "button");
  const counters = thing.counters.map((counter) => `${counter.title ?? counter.label} ${counter.text}`.trim());
  element.setAttribute(
    "aria-label",
    [thing.name, ...(thing.told ?? []).map(({ words }) => words), ...counters].join(", "),
  );
  return element;
}

export function drawFace(face, thing = { counters: [] }) {
  if (isPlayingCard(face)) return playingCard(face, thing);
  const stats = statsOf(face, thing.now, face.stats);
  return make(
    `.card.${wordiness(face)}`,
    { "--hue": face.colour, "--letters": lettersAcross(face.name) },
    make(
      ".name",
      {},
      paragraph("span", face.name),
      make(".signs", {}, face.tags.filter((each) => each.symbol).map(tag)),
      face.cost && stat(face.cost, thing.now, "cost"),
    ),
    art(face),
    kindLine(face),
    counters(thing),
    make(
      ".body",
      {},
      face.rows.map(iconRow),
      face.text.map((line) => paragraph("p", line)),
      face.parts.map((each) => part(each, thing.partsNow?.[each.number])),
      face.flavour && paragraph("p.flavour", face.flavour),
      reminders(face),
      isPlain(face) && !face.art && make(".emblem", {}, face.symbol),
    ),
    stats.length > 0 && make(".stats", {}, stats),
  );
}

function kindLine({ kind, name, tags }) {
  const goesWithoutSaying = tags.length === 0 && ["Card", name].includes(capital(kind));
  return !goesWithoutSaying && make(".kind", {}, make("span", {}, capital(kind)), tags.map(tag));
}

// A card with more to read is wider, so that the cards of a row come out about as tall as each other.
function wordiness(face) {
  const lines = [face, ...face.parts].flatMap((each) => each.text);
  const icons = face.rows.flatMap((row) => row.icons).length;
  const length = lines.join("").length + 45 * face.parts.length + 22 * icons;
  return length > 110 ? "wordy" : length > 40 ? "usual" : "terse";
}

// A name takes at most about three lines, and no word of it is broken.
const lettersAcross = (name) => Math.max(name.length / 3, ...name.split(/[\s-]/).map((word) => word.length));

const art = (face) =>
  face.art && make("img.art", { src: pictureAddress(face.art), alt: "", onerror: ({ target }) => target.remove() });

function playingCard(face, thing) {
  const [number] = face.stats;
  const suit = face.symbol;
  const card = (...parts) => make(".token.playing", { "--hue": face.colour, title: face.name }, parts, counters(thing));
  // With no suit, a card such as "Queen" is known by its name, and its number is only its strength.
  if (!suit && face.name !== `${number.value}`) {
    const corner = make(".corner", {}, make("b", {}, [...face.name][0]));
    return card(corner, paragraph("span.called", face.name), stat(number, thing.now, "stat"));
  }
  const signs = signsOf(face).filter((sign) => sign !== suit);
  const rank = number ? stat(number, thing.now, "rank") : make("b", {}, signs.join(""));
  return card(make(".corner", {}, rank, suit && make("span", {}, suit)), make(".pip", {}, suit || rank.textContent));
}

function token(face, thing) {
  return make(
    ".token",
    { "--hue": face.colour, title: face.name },
    art(face) || make("b", {}, face.symbol || initials(face.name)),
    paragraph("span", face.name),
    counters(thing),
  );
}

function back(thing) {
  return make(".back", { "--hue": seatColour(thing.owner) }, counters(thing));
}

// The facts about a card that the viewer, or else the player who holds it, cannot see.
export const drawTold = (thing) =>
  make(
    ".told",
    { title: thing.back ? "What you have been told" : "What its holder has been told" },
    thing.told.map(({ words, colour }) => make("span", { "--told": colour }, words)),
  );

// A number that is left off the card for being 0 appears while it is modified.
function statsOf(face, modified, printed, part = null) {
  const raised = (face.blanks ?? []).filter(({ field }) => modified?.[field] !== undefined);
  return [...printed, ...raised].map((each) => stat(each, modified, "stat", part));
}

// `modified` has the numbers that are not now as they are printed, by field.
function stat({ label, value, field }, modified, style, part = null) {
  const now = modified?.[field] ?? value;
  const title = now === value ? label : `${label}: printed ${value}`;
  return make(
    `span.${style}${now === value ? "" : ".modified"}`,
    { "data-number": field, "data-part": part, title },
    style === "stat" && make("small", {}, label),
    make("b", {}, `${now}`),
  );
}

const tag = ({ label, symbol, colour }) =>
  make(
    `span.tag${symbol ? ".marked" : ""}`,
    { "--hue": colour, title: label },
    symbol && make("b", {}, symbol),
    make("i", {}, label),
  );

function iconRow({ label, icons }) {
  const drawn = icons.map(({ name, symbol, colour, value }) =>
    make(
      "span.icon",
      { "--hue": colour, title: name },
      make("b", {}, symbol, value !== null && `${value}`),
      make("i", {}, withIcons(name)),
    ),
  );
  return make(".icons", {}, label && make("small", {}, label), drawn);
}

function reminders(face) {
  const known = new Map(face.rows.flatMap((row) => row.icons).map((icon) => [icon.name, icon.reminder]));
  return [...known].map(([name, text]) => text && reminder(name, text));
}

const reminder = (name, text) =>
  make("p.reminder", { dir: direction(text) }, make("b", {}, withIcons(`${name}: `)), withIcons(text));

function part(face, modified) {
  const numbers = [face.cost, ...face.stats].filter(Boolean);
  return make(
    ".part",
    { "data-design": face.number },
    make(".line", {}, face.tags.map(tag), paragraph("strong", face.name)),
    make(".line", {}, statsOf(face, modified, numbers, face.number)),
    face.rows.map(iconRow),
    face.text.map((line) => paragraph("p", line)),
  );
}

const counters = (thing) => thing.counters.length > 0 && make(".counters", {}, drawCounters(thing));
