// Draws the zones of a player, or of the game: those that are spread out, and those that are piles.

import { carriedBy, drawThing, drawTold, isPlain, stamped } from "./cards.js";
import { capital, make, seatColour } from "./dom.js";
import { openSheet } from "./overlays.js";

const LONGEST_IN_LINE = 5; // a hand of more cards has a row of its own

// `whose` is "own", "other" or "shared", to the person who is looking.
export function drawZones(table, holder, whose) {
  const shown = holder.zones.filter((zone) => !zone.pile && (zone.things.length > 0 || keepsItsPlace(zone, whose)));
  const draw = (zones) => zones.map((zone) => spread(table, zone, whose));
  const line = (name, zones) =>
    zones.length > 0 && make(`.line-of.${name}`, { "data-scroll": `${holder.id} ${zones[0].name}` }, draw(zones));
  const inPart = (part) => shown.filter((zone) => partOfSide(table, zone, shown.some(isLeading)) === part);
  const [lead, cards, tokens, hands] = ["lead", "cards", "tokens", "hands"].map(inPart);
  // Beside a leading card there is room for two lines, as tokens are half as tall. Otherwise the zones keep their order.
  const isOneLine = lead.length === 0 && cards.length > 0;
  const mixed = shown.filter((zone) => !hands.includes(zone));
  const lines = isOneLine ? [line("cards", mixed)] : [line("cards", cards), line("tokens", tokens)];
  const rest = lines.some(Boolean) && make(".rest", {}, lines);
  return [(lead.length > 0 || rest) && make(".zones", {}, draw(lead), rest), hands.map((zone) => line("held", [zone]))];
}

const isLeading = (zone) => zone.prominent && zone.inPlay && zone.things.length <= 1;

function partOfSide(table, zone, hasLead) {
  const cards = cardsIn(table, zone).length;
  if (isLeading(zone)) return "lead";
  if (zone.private && cards > (hasLead ? 0 : LONGEST_IN_LINE)) return "hands";
  return cards > 0 ? "cards" : "tokens";
}

// An empty zone is left out, unless it is one where play happens.
const keepsItsPlace = (zone, whose) => zone.inPlay || (zone.prominent && whose === "shared");

// The odd card that you know in another's hand is no bigger than the backs beside it.
const isMostlyHidden = (zone) => zone.private && zone.things.some((thing) => thing.back && !thing.unseen);

function cardsIn(table, zone) {
  if (isMostlyHidden(zone)) return [];
  const faces = stacks(table, zone).map(([thing]) => table.faces[(topCard(table, thing) ?? thing).face]);
  return faces.filter((face) => face && !isPlain(face));
}

// When the table is short of room, fitting.js takes the words off the cards of the least important zones first.
function importance(zone, whose) {
  const isHand = zone.private || (zone.prominent && !zone.inPlay);
  if (whose === "own" && isHand) return "hand";
  if (zone.prominent) return whose === "other" ? "watched" : "vital";
  return whose === "other" ? "remote" : "ordinary";
}

function spread(table, zone, whose) {
  const backs = zone.things.filter((thing) => thing.back);
  const size = isMostlyHidden(zone) ? "small" : "";
  const drawn = stacks(table, zone).map((stack) => stacked(table, stack, size));
  // Backs overlap, unless they have different facts to show.
  const isVaried = new Set(backs.map((thing) => JSON.stringify(thing.told))).size > 1;
  // A hand that its holder cannot see is played by position, so its cards lie apart and have numbers.
  const isBlind = whose === "own" && zone.private && backs.length > 1;
  if (isBlind) drawn.filter((each) => each.matches(".back")).forEach(numbered);
  const count = zone.things.length > 1 && make("span", {}, `${zone.things.length}`);
  const element = make(
    ".zone",
    { "data-importance": importance(zone, whose) },
    make("h3", {}, capital(zone.label), count),
    make(".spread", {}, drawn.length === 0 ? make(".slot") : isVaried || isBlind ? drawn : fanned(drawn)),
  );
  element.classList.toggle("hand", zone.private);
  element.classList.toggle("prominent", zone.prominent);
  element.classList.toggle("of-tokens", !element.querySelector(".card"));
  element.classList.toggle("market", zone.things.filter((thing) => isTray(table, thing)).length > 1);
  return element;
}

const numbered = (back, place) => back.prepend(make("span", {}, `${place + 1}`));

// Gathers each run of backs into a fan.
function fanned(elements) {
  const runs = [];
  for (const element of elements) {
    if (element.matches(".back") && runs.at(-1)?.[0].matches(".back")) runs.at(-1).push(element);
    else runs.push([element]);
  }
  return runs.map((run) => (run.length > 1 ? make(".fan", { "--covered": run.length - 1 }, run) : run));
}

// Unless order matters, a hand is sorted, and things that are just alike lie in one stack. Cards in play lie apart.
function stacks(table, zone) {
  const found = new Map();
  const sortable = zone.private && !zone.ordered && zone.things.every((thing) => "face" in thing);
  for (const thing of sortable ? zone.things.toSorted((one, other) => one.face - other.face) : zone.things) {
    const face = table.faces[thing.face];
    const mayStack = face && (isPlain(face) || !zone.inPlay) && !zone.ordered && !isTray(table, thing);
    const key = mayStack ? JSON.stringify({ ...thing, id: 0 }) : thing.id;
    found.set(key, [...(found.get(key) ?? []), thing]);
  }
  return [...found.values()];
}

// A tray is a thing that is there only to hold one pile, as in a market. It is drawn as that pile's top card.
function isTray(table, { face, zones, counters }) {
  const isBlank = table.faces[face] && isPlain(table.faces[face]) && counters.length === 0;
  return isBlank && zones.length === 1 && zones[0].pile;
}

const topCard = (table, thing) => (isTray(table, thing) ? thing.zones[0].things[0] : undefined);

function tray(table, thing) {
  const held = thing.zones[0].things;
  const element = held.length ? stacked(table, held, "") : stamped(make(".slot", {}, "None left"), thing);
  if (held.length) element.dataset.also = [thing, ...held.slice(1)].map((each) => each.id).join(" ");
  return element;
}

function stacked(table, [thing, ...rest], size) {
  if (isTray(table, thing)) return tray(table, thing);
  const element = drawThing(thing, table.faces, size);
  if (rest.length) {
    element.dataset.also = rest.map((other) => other.id).join(" ");
    element.append(make("i.times", {}, `×${rest.length + 1}`));
  }
  const attached = carriedBy(thing);
  if (!attached.length) return element;
  const strips = attached.map((each) =>
    stamped(make(".strip", { "--hue": table.faces[each.face]?.colour }, each.name), each),
  );
  return make(".laden", {}, element, strips);
}

export function drawPiles(table, holder) {
  const piles = holder.zones.filter((zone) => zone.pile);
  const draw = (zone) => (zone.things.length > 0 ? pile(table, holder, zone) : vacancy(zone));
  return piles.length > 0 && make(".piles", {}, piles.map(draw));
}

// An empty pile keeps its place, so that the others do not shift.
const vacancy = (zone) =>
  make(".vacancy", {}, make(".heap", {}, "0"), make(".caption", {}, make("h3", {}, capital(zone.label))));

// A card named by a number alone would be taken for a count.
const topName = ({ name }) => (/^\d+$/.test(name) ? `${name} on top` : name);

// A face-down pile is drawn from its top, and a face-up one from the end, where things are put.
function pile(table, holder, zone) {
  const showing = zone.hidden ? zone.things[0] : zone.things.at(-1);
  const face = table.faces[showing.face];
  const title = `${holder.id === table.shared.id ? "" : `${holder.name}: `}${capital(zone.label)}`;
  return make(
    `button.pile${face ? ".open" : ""}`,
    {
      "--hue": face ? face.colour : seatColour(showing.owner),
      "data-holds": zone.things.map((thing) => thing.id).join(" "),
      "data-key": `${holder.id} ${zone.name}`,
      "aria-label": `${title}, ${zone.things.length}`,
      onclick: () => openSheet(title, contents(table, zone)),
    },
    make(".heap", {}, make("b", {}, `${zone.things.length}`)),
    make(
      ".caption",
      {},
      make("h3", {}, capital(zone.label)),
      face ? make("span", {}, topName(face)) : showing.told && drawTold(showing),
    ),
  );
}

export const contents = (table, zone) =>
  make(
    ".spread.browsing",
    {},
    zone.things.map((thing) => drawThing(thing, table.faces)),
  );
