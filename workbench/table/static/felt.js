// Lays out the table: the other players at the top, what is shared in the middle, and your own side nearest to you.

import { drawBoard, drawRoster, figuresOn } from "./board.js";
import { stamped } from "./cards.js";
import { drawCounters } from "./counters.js";
import { byId, fill, make, playerName, seatColour } from "./dom.js";
import { inForce } from "./in_force.js";
import { drawPiles, drawZones } from "./zones.js";

export { contents } from "./zones.js";

export const things = new Map(); // everything in the latest report, by id

export function drawFelt(table) {
  things.clear();
  [table.shared, ...table.players, ...table.grids.flatMap((grid) => grid.cells)].forEach(remember);
  // The link decides who sits nearest, so nobody changes seats when a shared screen changes hands.
  const near = table.seats[0] ?? 0;
  const others = table.players.map((_, step) => (near + step) % table.players.length).slice(1);
  const sides = others.map((seat) => side(table, seat, ""));
  const columns = { "--wide": inEvenRows(sides.length, 5), "--narrow": inEvenRows(sides.length, 3) };
  const far = sides.length > 0 && make(sides.length > 1 ? ".far.several" : ".far", columns, sides);
  keepingScroll(() => fill(byId("felt"), far, middle(table), side(table, near, ".near")));
}

// How many columns lay these out in the fewest rows, all about as full.
const inEvenRows = (count, most) => Math.ceil(count / Math.ceil(count / most));

function remember(thing) {
  things.set(thing.id, thing);
  thing.zones.forEach((zone) => zone.things.forEach(remember));
}

function keepingScroll(redraw) {
  const scrollers = () => [...byId("felt").querySelectorAll("[data-scroll]")];
  const before = new Map(scrollers().map((each) => [each.dataset.scroll, [each.scrollLeft, each.scrollTop]]));
  redraw();
  for (const each of scrollers()) {
    const [left, top] = before.get(each.dataset.scroll) ?? [];
    if (left || top) each.scrollTo(left, top);
  }
}

function side(table, seat, style) {
  const player = table.players[seat];
  const who = table.who[seat] !== "human" ? table.who[seat] : seat === table.seat ? "you" : "";
  const standing = table.winners?.includes(seat) ? ".winner" : table.asked === seat ? ".asked" : "";
  const name = make("h2", {}, playerName(seat), who && make("span.who", {}, who));
  const plate = stamped(make(".plate", {}, name, drawCounters(player)), player);
  const figures = figuresOn(table).filter((figure) => figure.owner === seat);
  // With no seat to look through, the side of whoever is asked is the one that has to be read.
  const isOwn = !table.covered && seat === (table.seat ?? table.asked);
  return make(
    `section.side${style}${standing}`,
    { "--seat": seatColour(seat), "aria-label": playerName(seat), "data-scroll": `side ${seat}` },
    make(".top", { "data-scroll": `top ${seat}` }, plate, drawRoster(table, figures), drawPiles(table, player)),
    drawZones(table, player, isOwn ? "own" : "other"),
  );
}

function middle(table) {
  const { shared, grids } = table;
  const plate = shared.counters.length > 0 && stamped(make(".plate", {}, drawCounters(shared)), shared);
  const roster = drawRoster(
    table,
    figuresOn(table).filter((figure) => figure.owner === null),
  );
  const top = make(".top", { "data-scroll": "shared" }, plate, roster, drawPiles(table, shared));
  return make(
    `section.middle${grids.length ? ".with-board" : ""}`,
    { "aria-label": "Shared" },
    grids.map((grid) => drawBoard(table, grid)),
    make(".common", {}, top.hasChildNodes() && top, inForce, drawZones(table, shared, "shared")),
  );
}
