// The end of a game: who won, the score, and the way to another game.

import { capital, make, playerName, seatColour } from "./dom.js";
import { askFirst } from "./overlays.js";
import { act } from "./session.js";

export function ending(table) {
  return make(
    ".ending",
    {},
    make("div", { id: "outcome" }, table.failed ? failure(table) : outcome(table)),
    make("button.primary", { id: "new-game", onclick: () => askForNewGame(table) }, "New game"),
  );
}

function failure(table) {
  const advice = table.designer ? "Step back, or mend the script and save it." : "The designer's view says why.";
  return [make("strong", {}, "The rules have failed here."), " ", make("span", {}, advice)];
}

function outcome(table) {
  const { verdict, reason, score, points } = table.ending;
  const [headline, ...rest] = [verdict, reason, !points && score].filter(Boolean);
  return [make("strong", {}, headline), " ", make("span", {}, rest.join(" ")), " ", points && scores(table, points)];
}

function scores(table, { label, numbers }) {
  const isYou = (seat) => table.seats.length === 1 && table.seats[0] === seat && table.seat === seat;
  const entry = (number, seat) =>
    make(
      `li${table.winners.includes(seat) ? ".won" : ""}`,
      { "--seat": seatColour(seat) },
      `${isYou(seat) ? "You" : playerName(seat)}: `,
      make("b", {}, `${number}`),
      " ",
    );
  return make(".scores", {}, make("span", {}, capital(label)), " ", make("ul", {}, numbers.map(entry)));
}

export function askForNewGame(table) {
  const hasCompany = table.designer || table.who.filter((who) => who === "human").length > 1;
  const where = table.designer ? "as a branch" : "where the designer's link can go back to it";
  const words = `This clears the table${hasCompany ? " for everybody" : ""}. The game is kept, ${where}.`;
  askFirst("Start a new game?", words, [["Start a new game", () => act("again")]]);
}
