// Lays out the table: the other players at the top, what is shared in the middle, and your own side nearest to you.

import { drawCounter, drawFigure, drawThing, drawTold, isPlain, stamped } from "./cards.js";
import { byId, capital, fill, make, playerName, seatColour } from "./dom.js";
import { openSheet } from "./overlays.js";

const LONGEST_IN_LINE = 4; // a hand of more cards is fanned out in a row of its own

export const things = new Map(); // everything in the latest report, by id

export function drawFelt(table) {
  things.clear();
  [table.shared, ...table.players, ...table.grids.flatMap((grid) => grid.cells)].forEach(remember);
  const near = table.seat ?? table.seats[0] ?? 0;
  const others = table.players.map((_, step) => (near + step) % table.players.length).slice(1);
  const felt = byId("felt");
  const scrolled = new Map(
    [...felt.querySelectorAll("[data-zone]")].map((zone) => [zone.dataset.zone, zone.scrollLeft]),
  );
  fill(
    felt,
    make(
      ".far",
      {},
      others.map((seat) => side(table, seat, false)),
    ),
    middle(table),
    side(table, near, true),
  );
  for (const zone of felt.querySelectorAll("[data-zone]")) {
    if (scrolled.get(zone.dataset.zone)) zone.scrollLeft = scrolled.get(zone.dataset.zone);
  }
}

function remember(thing) {
  things.set(thing.id, thing);
  thing.zones.forEach((zone) => zone.things.forEach(remember));
}

function side(table, seat, isNear) {
  const player = table.players[seat];
  const who = table.who[seat] !== "human" ? table.who[seat] : seat === table.seat ? "you" : "";
  const standing = table.winners?.includes(seat) ? ".winner" : table.asked === seat ? ".asked" : "";
  const plate = make(
    ".plate",
    {},
    make("h2", {}, playerName(seat)),
    who && make("span.who", {}, who),
    player.counters.map(drawCounter),
  );
  return make(
    `section.side${isNear ? ".near" : ""}${standing}`,
    { "--seat": seatColour(seat), "aria-label": playerName(seat) },
    make(".top", {}, stamped(plate, player), emptyZones(player)),
    zones(table, player),
  );
}

function middle(table) {
  const { shared, grids } = table;
  const counters = shared.counters.length > 0 && stamped(make(".plate", {}, shared.counters.map(drawCounter)), shared);
  const top = (counters || emptyZones(shared)) && make(".top", {}, counters, emptyZones(shared));
  return make(
    `section.middle${grids.length ? ".with-board" : ""}`,
    { "aria-label": "Shared" },
    grids.map((grid) => board(table, grid)),
    (top || shared.zones.length > 0) && make(".common", {}, top, zones(table, shared)),
  );
}

// Empty zones shrink to their names, but for those where play happens, which keep their place on the table.
const takesRoom = (zone) => zone.things.length > 0 || zone.inPlay;

function emptyZones(holder) {
  const names = holder.zones.filter((zone) => !takesRoom(zone)).map((zone) => capital(zone.label));
  return names.length > 0 && make("p.empties", { title: names.join(", ") }, `Empty: ${names.join(" · ")}`);
}

function zones(table, holder) {
  const shown = holder.zones.filter(takesRoom);
  const piles = shown.filter((zone) => zone.pile).map((zone) => pile(table, holder, zone));
  const cards = (zone) => stacks(table, zone).filter(([{ face }]) => face !== undefined && !isPlain(table.faces[face]));
  const isFan = (zone) => zone.private && cards(zone).length > LONGEST_IN_LINE;
  const spreads = shown.filter((zone) => !zone.pile && !isFan(zone)).map((zone) => spread(table, zone));
  const fans = shown.filter((zone) => !zone.pile && isFan(zone)).map((zone) => spread(table, zone, ".fan"));
  return [
    make(
      ".zones",
      { "data-zone": holder.id },
      make(".spreads", {}, spreads),
      piles.length > 0 && make(".piles", {}, piles),
    ),
    fans.map((fan, place) => make(".zones", { "data-zone": `${holder.id} ${place}` }, fan)),
  ];
}

const heading = (zone) =>
  make("h3", {}, capital(zone.label), zone.things.length > 1 && make("span", {}, `${zone.things.length}`));

function spread(table, zone, style = "") {
  // The odd card that you know in another's hand is no bigger than the backs beside it.
  const size = zone.private && zone.things.some((thing) => thing.back && !thing.unseen) ? "small" : "";
  const drawn = stacks(table, zone).map((stack) => stacked(table, stack, size));
  // Backs overlap, unless they have different facts to show.
  const told = new Set(zone.things.filter((thing) => thing.back).map((thing) => JSON.stringify(thing.told)));
  return make(
    `.zone${zone.private ? ".hand" : ""}${style}`,
    {},
    heading(zone),
    make(told.size > 1 ? ".spread.varied" : ".spread", {}, drawn.length ? drawn : make(".slot")),
  );
}

// Unless order matters, a hand is sorted, and things that are just alike lie in one stack. Cards in play lie apart.
function stacks(table, zone) {
  const found = new Map();
  const sortable = zone.private && !zone.ordered && zone.things.every((thing) => "face" in thing);
  for (const thing of sortable ? zone.things.toSorted((one, other) => one.face - other.face) : zone.things) {
    const face = table.faces[thing.face];
    const alike = face && (isPlain(face) || !zone.inPlay) && !zone.ordered && JSON.stringify({ ...thing, id: 0 });
    const key = alike || thing.id;
    found.set(key, [...(found.get(key) ?? []), thing]);
  }
  return [...found.values()];
}

function stacked(table, [thing, ...rest], size) {
  const element = drawThing(thing, table.faces, size);
  if (rest.length) {
    element.dataset.also = rest.map((other) => other.id).join(" ");
    element.append(make("i.times", {}, `×${rest.length + 1}`));
  }
  const attached = thing.zones.filter((zone) => !zone.hidden).flatMap((zone) => zone.things);
  if (!attached.length) return element;
  const strips = attached.map((each) =>
    stamped(make(".strip", { "--hue": table.faces[each.face]?.colour }, each.name), each),
  );
  return make(".laden", {}, element, strips);
}

// A face-down pile is drawn from its top, and a face-up one from the end, where things are put.
function pile(table, holder, zone) {
  const showing = zone.hidden ? zone.things[0] : zone.things.at(-1);
  const face = table.faces[showing?.face];
  const title = `${holder.id === table.shared.id ? "" : `${holder.name}: `}${capital(zone.label)}`;
  return make(
    `button.pile${face ? ".open" : ""}`,
    {
      "--hue": face ? face.colour : seatColour(showing?.owner),
      "data-holds": zone.things.map((thing) => thing.id).join(" "),
      "data-key": `${holder.id} ${zone.name}`,
      "aria-label": `${title}, ${zone.things.length}`,
      onclick: () => openSheet(title, contents(table, zone)),
    },
    make(
      ".heap",
      {},
      face ? make("span", {}, face.name) : showing.told && drawTold(showing),
      make("b", {}, `${zone.things.length}`),
    ),
    make("h3", {}, capital(zone.label)),
  );
}

export const contents = (table, zone) =>
  make(
    ".spread.browsing",
    {},
    zone.things.map((thing) => drawThing(thing, table.faces)),
  );

function board(table, grid) {
  const holdsThings = grid.cells.some((cell) => cell.zones.length > 0);
  return make(
    `.board${holdsThings ? ".roomy" : ""}`,
    { "--columns": grid.columns, "--rows": grid.cells.length / grid.columns, role: "group", "aria-label": grid.name },
    grid.cells.map((cell) => {
      const figures = cell.zones.flatMap((zone) => zone.things).map((thing) => drawFigure(thing, table.faces));
      const element = make(
        ".cell",
        { "--hue": cell.colour },
        make("small.address", {}, cell.name),
        figures.length > 0 && make(".figures", {}, figures),
        cell.counters.length > 0 && make(".marks", {}, cell.counters.map(drawCounter)),
      );
      return stamped(element, cell);
    }),
  );
}
