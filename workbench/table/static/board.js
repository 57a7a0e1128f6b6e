// Draws a grid, with its pieces, figures and tokens, and the lists beside it that say what they are.

import { carriedBy, stamped } from "./cards.js";
import { drawCounters, drawToken, isLoneMember, signOfMember } from "./counters.js";
import { capital, make, seatColour } from "./dom.js";
import { initials, pictureAddress } from "./text.js";

const LONGEST_NAME = 8; // that fits beside a figure
const MOST_NAMED = 2; // more figures than this in a cell go without their names

const figuresIn = (cell) => cell.zones.flatMap((zone) => zone.things);
export const figuresOn = (table) => table.grids.flatMap((grid) => grid.cells).flatMap(figuresIn);

// A prominent bool, such as being part of the winning line, lights its cell up.
const isLight = (counter) => counter.prominent && counter.text === "";

// A cell's only member, or player, is the piece that stands on it.
function pieceIn(cell) {
  const marks = cell.counters.filter((counter) => !isLight(counter));
  const isPiece = marks.length === 1 && ["member", "player"].includes(marks[0].form) && !marks[0].key;
  return isPiece && figuresIn(cell).length === 0 ? marks[0] : null;
}

const tokensIn = (cell) => (pieceIn(cell) ? [] : cell.counters.filter((counter) => !isLight(counter)));

export function drawBoard(table, grid) {
  const { axes, columns, cells } = grid;
  const isRoomy = cells.some((cell) => cell.zones.length > 0);
  const hasRegions = cells.some((cell) => cell.left || cell.top);
  const axis = (style, labels) =>
    make(
      style,
      { "aria-hidden": "true" },
      labels.map((label) => make("span", {}, label)),
    );
  return make(
    `.board.${grid.look}${isRoomy ? ".roomy" : ""}${hasRegions ? ".regions" : ""}`,
    { "--columns": columns, "--rows": cells.length / columns, "--rim": grid.colour },
    make(
      ".rim",
      { "data-scroll": `board ${grid.name}` },
      axes && [axis(".columns", axes.columns), axis(".rows", axes.rows)],
      make(
        ".cells",
        { role: "group", "aria-label": grid.name },
        cells.map((cell) => drawCell(table, cell, !axes)),
      ),
    ),
    legend(cells, isRoomy),
  );
}

function drawCell(table, cell, isNamed) {
  const [figures, tokens, piece] = [figuresIn(cell), tokensIn(cell), pieceIn(cell)];
  const element = make(
    `.cell${cell.counters.some(isLight) ? ".lit" : ""}`,
    { "--hue": cell.colour, "data-left": cell.left, "data-top": cell.top, title: cell.name },
    isNamed && make("small.address", {}, cell.name),
    piece && drawPiece(piece),
    figures.length > 0 &&
      make(
        figures.length > MOST_NAMED ? ".figures.crowded" : ".figures",
        {},
        figures.map((figure) => drawFigure(table, figure)),
      ),
    tokens.length > 0 && make(".marks", {}, tokens.map(drawToken)),
  );
  return stamped(element, cell);
}

function drawPiece({ name, text, symbol, colour, seat }) {
  const sign = seat === undefined ? signOfMember({ symbol, text }) : symbol || `P${seat + 1}`;
  return make(".piece", { "data-number": name, "--hue": colour || seatColour(seat) }, make("em", {}, sign));
}

function meaningOf(token) {
  if (isLoneMember(token)) return `${token.label}: ${token.text}`;
  return token.key ? `${token.label}: ${token.key}` : token.label;
}

// It keeps its line while it is empty, so that the board does not move when the first token lands.
function legend(cells, isRoomy) {
  const unexplained = cells.map(pieceIn).filter((piece) => piece && isLoneMember(piece) && !piece.symbol);
  const kinds = new Map([...cells.flatMap(tokensIn), ...unexplained].map((token) => [meaningOf(token), token]));
  const sample = (token) => drawToken({ ...token, text: isLoneMember(token) ? token.text : "", name: "" });
  const entries = [...kinds.keys()].sort().map((words) => make("li", {}, sample(kinds.get(words)), capital(words)));
  return (isRoomy || entries.length > 0) && make("ul.legend", { "aria-label": "Legend" }, entries);
}

function disc(table, thing) {
  const face = table.faces[thing.face];
  return make(
    "b.disc",
    { "--hue": face?.colour },
    face?.art ? make("img", { src: pictureAddress(face.art), alt: "" }) : face ? initials(face.name) : "?",
  );
}

function drawFigure(table, thing) {
  const hasNews = thing.counters.some((counter) => !counter.prominent) || carriedBy(thing).length > 0;
  const element = make(
    `.figure${hasNews ? ".flagged" : ""}`,
    { "--base": seatColour(thing.owner), title: thing.name },
    disc(table, thing),
    thing.name.length <= LONGEST_NAME && make("span", {}, thing.name),
  );
  return stamped(element, thing);
}

// A cell has no room for what is on its figures, so they are listed with it, in an order that their moves do not change.
export function drawRoster(table, figures) {
  const listed = figures.filter((thing) => thing.counters.length > 0 || carriedBy(thing).length > 0);
  const entries = listed
    .toSorted((one, other) => one.id - other.id)
    .map((thing) => {
      const carried = carriedBy(thing).map((each) => stamped(make("small.carried", {}, each.name), each));
      const name = make("span.called", {}, thing.name);
      return stamped(make(".entry", {}, disc(table, thing), name, drawCounters(thing), carried), thing);
    });
  return entries.length > 0 && make(".roster", {}, entries);
}
