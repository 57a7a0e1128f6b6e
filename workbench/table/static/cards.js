// Draws one thing: a card with its face up or down, a token, or a figure on the board.

import { capital, make, seatColour } from "./dom.js";
import { direction, paragraph, withIcons } from "./text.js";

// With nothing to read on it, a thing takes less room as a token.
export const isPlain = (face) =>
  !(face.text.length || face.parts.length || face.rows.length || face.cost || face.stats.length > 1);

export function drawThing(thing, faces, size = "") {
  const face = faces[thing.face];
  const element = !face
    ? back(thing)
    : size === "small" || (isPlain(face) && !size)
      ? token(face, thing)
      : drawFace(face, thing);
  if (size) element.classList.add(size);
  if (thing.told) element.append(drawTold(thing));
  return stamped(element, thing);
}

export function stamped(element, thing) {
  element.dataset.thing = thing.id;
  element.tabIndex = thing.back ? -1 : 0;
  element.setAttribute("role", "button");
  const counters = thing.counters.map((counter) => `${counter.title ?? counter.label} ${counter.text}`.trim());
  element.setAttribute("aria-label", [thing.name, ...(thing.told ?? []).map(({ words }) => words), ...counters].join(", "));
  return element;
}

export function drawFace(face, thing = { counters: [] }) {
  const length = JSON.stringify([face.text, face.parts.map((part) => [part.name, part.text, "".padEnd(24)])]).length;
  return make(
    `.card${length > 150 ? ".wordy" : ""}`,
    { "--hue": face.colour },
    make(".name", {}, paragraph("span", face.name), face.cost && stat(face.cost, thing, "cost")),
    make(".kind", {}, make("span", {}, capital(face.kind)), face.tags.map(tag)),
    counters(thing),
    make(
      ".body",
      {},
      face.rows.map(iconRow),
      face.text.map((line) => paragraph("p", line)),
      face.parts.map(part),
      face.flavour && paragraph("p.flavour", face.flavour),
      reminders(face),
      isPlain(face) && make(".emblem", {}, face.symbol),
    ),
    face.stats.length > 0 &&
      make(
        ".stats",
        {},
        face.stats.map((each) => stat(each, thing, "stat")),
      ),
  );
}

function token(face, thing) {
  const [number] = isPlain(face) ? face.stats : [];
  const symbols = face.tags.map((each) => each.symbol).filter(Boolean);
  const symbol = isPlain(face) && symbols.includes(face.symbol) ? symbols.join("") : face.symbol;
  return make(
    ".token",
    { "--hue": face.colour },
    make(
      "b",
      { "data-number": number?.field, title: number?.label },
      number ? `${thing.now?.[number.field] ?? number.value}` : "",
      symbol || (!number && initials(face.name)),
    ),
    paragraph("span", face.name),
    counters(thing),
  );
}

function back(thing) {
  return make(".back", { "--hue": seatColour(thing.owner) }, make("span", {}, "❖"), counters(thing));
}

// The facts about a card that the viewer, or else the player who holds it, cannot see.
export const drawTold = (thing) =>
  make(
    ".told",
    { title: thing.back ? "What you have been told" : "What its holder has been told" },
    thing.told.map(({ words, colour }) => make("span", { "--told": colour }, words)),
  );

export function drawFigure(thing, faces) {
  const face = faces[thing.face];
  const carried = thing.zones.filter((zone) => !zone.hidden).flatMap((zone) => zone.things);
  const element = make(
    ".figure",
    { "--hue": face?.colour, "--ring": seatColour(thing.owner) },
    make("b", {}, face ? initials(face.name) : "?"),
    make(
      ".about",
      {},
      make("span", {}, thing.name),
      counters(thing),
      carried.map((each) => stamped(make("small.carried", {}, each.name), each)),
    ),
  );
  return stamped(element, thing);
}

function initials(name) {
  const words = name
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => [...word]);
  return words.length > 1 ? words[0][0] + words.at(-1)[0] : (words[0] ?? []).slice(0, 2).join("");
}

function stat({ label, value, field }, thing, style, part = null) {
  const now = thing.now?.[field] ?? value;
  const title = now === value ? label : `${label}: printed ${value}`;
  return make(
    `span.${style}${now === value ? "" : ".modified"}`,
    { "data-number": field, "data-part": part, title },
    style !== "cost" && make("small", {}, label),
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

function part(face) {
  const numbers = [face.cost, ...face.stats].filter(Boolean);
  return make(
    ".part",
    { "data-design": face.number },
    make(".line", {}, face.tags.map(tag), paragraph("strong", face.name)),
    make(
      ".line",
      {},
      numbers.map((each) => stat(each, {}, "stat", face.number)),
    ),
    face.rows.map(iconRow),
    face.text.map((line) => paragraph("p", line)),
  );
}

const counters = (thing) => thing.counters.length > 0 && make(".counters", {}, thing.counters.map(drawCounter));

export function drawCounter({ name, label, title = label, text, symbol, colour, form, seat, key, keySeat, keyColour }) {
  return make(
    `span.counter.${form}${symbol ? ".marked" : ""}`,
    { "data-number": name, "--hue": colour || seatColour(seat), title: `${capital(title)}${text && ": "}${text}` },
    key && make("i.key", { "--key": keyColour || seatColour(keySeat) }, key),
    symbol && make("em", {}, symbol),
    make("small", {}, capital(label)),
    text && make("b", {}, text),
  );
}
