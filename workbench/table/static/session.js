// What the page is looking at, and the ways to change that.

import { get, OutOfReach, post, Refusal } from "./client.js";
import { byId } from "./dom.js";
import { hide, toast } from "./overlays.js";

export const session = {
  table: null, // the server's latest report
  eyes: "auto", // a seat, "all", or "auto" to follow whichever of this link's seats is asked
  seat: null, // the seat that "auto" has come to; on a shared screen, whoever holds it
  at: null, // a position on the timeline, or null for the latest
  trace: false,
  handOver: null, // the seat to whom a shared screen must be passed
  answers: 0, // how many this page has given
};

let draw = () => {};
let loading = null;
let outdated = false;
const underWay = new Set(); // the actions that the server has yet to answer

export function viewpoint() {
  const seat = session.eyes === "auto" ? session.seat : session.eyes;
  return { seat, at: session.at, trace: session.trace ? 1 : null, covered: seat === null ? 1 : null };
}

export const takesForcedMoves = () => byId("forced").checked;

// One request at a time: dragging the timeline asks far more often than the server need answer.
export function refresh() {
  outdated = true;
  loading ??= load().finally(() => (loading = null));
  return loading;
}

async function load() {
  while (outdated) {
    outdated = false;
    const table = await report();
    if (table.designer && session.at >= table.designer.end && !outdated) session.at = null;
    if (followSeat(table)) outdated = true;
    else {
      // Each option keeps its own decision, so that a button left on the page can never answer a later one.
      for (const option of table.decision?.options ?? []) option.decision = decisionOf(table);
      session.table = table;
      draw();
    }
  }
}

async function report() {
  try {
    return await get("table", viewpoint());
  } catch (error) {
    if (!(error instanceof Refusal) || viewpoint().seat === null) throw error;
    Object.assign(session, { eyes: "auto", seat: null }); // an edit may have taken that seat away
    return get("table", viewpoint());
  }
}

export const decisionOf = (table) => `${table.turn} ${table.designer?.position}`;

// Whether the report must be fetched again, through other eyes.
function followSeat(table) {
  session.handOver = null;
  if (session.eyes !== "auto") return false;
  if (table.secrets && !table.designer && table.seats.length > 1) return passScreen(table);
  session.seat = seatToFollow(table);
  return session.seat !== table.seat;
}

function seatToFollow({ seat, seats, asked, paused, designer }) {
  if (seats.length === 0) return null;
  const standsInForBot = designer && paused && asked !== null && session.at === null;
  if (seats.includes(asked) || standsInForBot) return asked;
  return seats.includes(seat) ? seat : seats[0];
}

function passScreen(table) {
  const isNeeded = table.seats.includes(table.asked) && !(table.plainlyForced && takesForcedMoves());
  if (table.covered) {
    session.handOver = isNeeded ? table.asked : null;
    return false;
  }
  // Everybody looks at the end of a game, so nobody can be taken to hold the screen after it.
  const hasBegunAgain = session.table?.asked === null && table.asked !== null;
  if (!hasBegunAgain && !(isNeeded && table.asked !== table.seat)) return false;
  session.seat = null;
  return true;
}

export function look(changes) {
  Object.assign(session, changes);
  return refresh().catch(complain);
}

// `stays` is for an action that leaves the game as it is, and so the timeline where it is.
export async function act(path, query = {}, { stays = false } = {}) {
  const action = `${path} ${session.table.turn}`;
  if (underWay.has(action)) return;
  underWay.add(action);
  document.body.setAttribute("aria-busy", "true");
  try {
    await post(path, { turn: session.table.turn, ...query });
    if (!stays) session.at = null;
  } catch (error) {
    complain(error);
  }
  await refresh().catch(complain);
  underWay.delete(action);
  if (underWay.size === 0) document.body.removeAttribute("aria-busy");
}

export function answer({ index, decision }) {
  if (decision !== decisionOf(session.table)) return;
  session.answers += 1;
  act("answer", { option: index, at: session.table.designer?.position });
}

export function complain(error) {
  if (error instanceof Refusal || error instanceof OutOfReach) toast(error.message);
  else console.error(error);
}

export async function watch(drawing) {
  draw = drawing;
  let hasComplained = false;
  for (;;) {
    try {
      const news = session.table && (await get("news", { stamp: session.table.stamp }));
      await loading;
      if (!news || news.stamp !== session.table.stamp) await refresh();
      if (hasComplained) hide("toast");
      hasComplained = false;
    } catch (error) {
      complain(error);
      hasComplained = true;
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
}
