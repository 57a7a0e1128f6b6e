// Asking to take back a move, and answering somebody who asks.

import { make, playerName } from "./dom.js";
import { askFirst } from "./overlays.js";
import { act, session } from "./session.js";

let heard = null; // the request that was last drawn, and how many answers this page had given by then

export const isAwaitingConsent = (table) => table.takeBack?.stage === "asked";

export function takeBackButton(table) {
  const movers = table.seats.filter((_, place) => table.moves[place] > 0);
  if (table.designer || movers.length === 0 || isAwaitingConsent(table)) return null;
  const ask = (seat) => act("take-back", { seat, moves: table.moves[table.seats.indexOf(seat)] });
  const askWho = () =>
    askFirst(
      "Take back a move",
      "The game goes back to that player's last choice, if the others agree.",
      movers.map((seat) => [`${playerName(seat)} asks`, () => ask(seat)]),
    );
  const onclick = ({ detail }) => detail < 2 && (table.seats.length === 1 ? ask(movers[0]) : askWho());
  return make("button.quiet", { id: "take-back", title: "Ask to take back your last move", onclick }, "Take back");
}

// How a request was settled is shown until this page next answers. One from before the page was opened is old news.
export function takeBackNews(table) {
  const request = table.takeBack;
  const key = request && `${request.name} ${request.stage}`;
  if (!heard || heard.key !== key) heard = { key, answers: heard ? session.answers : -1 };
  if (isAwaitingConsent(table)) return make(".request", { role: "alert" }, openRequest(table, request));
  return request && heard.answers === session.answers && make("p.settled", {}, settled(table, request));
}

const isYou = (table, seat) => !table.designer && table.seats.length === 1 && table.seats[0] === seat;

function openRequest(table, { name, seat, waiting }) {
  const reply = (by, agrees, label) => {
    const onclick = ({ detail }) => detail < 2 && act("reply", { request: name, seat: by, agrees: Number(agrees) });
    return make(agrees ? "button.primary" : "button", { id: `reply-${by}-${agrees}`, onclick }, label);
  };
  const replies = (by) =>
    isYou(table, by)
      ? [reply(by, true, "Agree"), reply(by, false, "Refuse")]
      : [reply(by, true, `${playerName(by)} agrees`), reply(by, false, `${playerName(by)} refuses`)];
  const ours = waiting.filter((other) => table.seats.includes(other));
  const asking = isYou(table, seat)
    ? "You have asked to take back your"
    : `${playerName(seat)} asks to take back their`;
  const awaited = new Intl.ListFormat("en-GB").format(waiting.map(playerName));
  return [
    make("p", {}, `${asking} last move.`, ours.length === 0 && ` Waiting for ${awaited}.`),
    ours.map(replies),
    isYou(table, seat) && reply(seat, false, "Never mind"),
  ];
}

function settled(table, { seat, stage, endedBy }) {
  const name = (who) => (isYou(table, who) ? "You" : playerName(who));
  if (stage === "agreed") return `${name(seat)} took back a move.`;
  return `${name(endedBy)} would rather play on, so the move stands.`;
}
