// What has just happened: the last moves, the last trick, and the cards that the game itself drew.

import { drawFace, shortName } from "./cards.js";
import { byId, capital, fill, make, playerName, seatColour } from "./dom.js";
import { hide, openSheet, toast } from "./overlays.js";
import { withIcons } from "./text.js";

export function drawRecent(table) {
  const { moves, results, rows } = table.recent;
  const line = (number, style, seat) =>
    make(`button${style}`, { "data-line": number, "--seat": seatColour(seat), title: "Why?" }, table.log[number][0]);
  const lines = make(
    ".lines",
    {},
    moves.map((move) => line(move.line, ".move", move.seat)),
    results.map((number) => line(number, ".result")),
  );
  const cards =
    rows.length > 0 &&
    make(
      ".rows",
      {},
      rows.map((each) => row(each, table)),
    );
  fill(byId("recent"), lines, cards, whyButton);
  // Where there is no room for every line, another player's last move is the one to keep in view.
  const kept = moves.findLastIndex((move) => move.seat !== table.seat);
  requestAnimationFrame(() => (lines.scrollTop = (lines.children[kept] ?? lines.lastChild)?.offsetTop ?? 0));
}

function row({ title, taker, cards }, table) {
  const name = (seat) => (seat === table.seat ? "You" : playerName(seat));
  const caption = Number.isInteger(taker) ? `${title}, taken by ${name(taker).replace("You", "you")}` : capital(title);
  const drawn = cards.map(({ face, seat }) => brief(face, seat, seat === undefined ? "" : name(seat)));
  return make(".row", {}, make("h3", {}, caption), make(".briefs", {}, drawn));
}

// A card in a line or two. A click shows the whole of it.
function brief(face, seat, player) {
  const enlarge = () => {
    const card = drawFace(face);
    card.classList.add("large");
    openSheet(face.name, make(".close-up", {}, card));
  };
  const label = player ? `${player}: ${face.name}` : face.name;
  return make(
    "button.brief",
    { "--hue": face.colour, "--seat": seatColour(seat), "aria-label": label, onclick: enlarge },
    player && make("small", {}, player),
    make("strong", {}, shortName(face)),
    face.rows.length > 0 && make("span", {}, face.rows.map(iconRow)),
    !player && face.rows.length === 0 && make("span.words", {}, withIcons(face.text.join(" "))),
  );
}

function iconRow({ label, icons }) {
  const drawn = icons.map(({ name, symbol, value }) => make("b", { title: name }, symbol || withIcons(name), value));
  return make("span.symbols", {}, label && make("i", {}, label), drawn);
}

// While it is pressed, the next click on the table asks about a thing, even one that could be played.
const whyButton = make("button.quiet", { id: "ask-why", "aria-pressed": "false" }, "Why?");
whyButton.addEventListener("click", () => setAsking(!isAsking()));

export const isAsking = () => document.body.classList.contains("asking-why");

export function setAsking(asking) {
  if (asking) toast("Click a card, a player, a number or a line of the log.");
  else if (isAsking()) hide("toast");
  document.body.classList.toggle("asking-why", asking);
  whyButton.setAttribute("aria-pressed", asking);
}
