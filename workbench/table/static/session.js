// What the page is looking at, and the ways to change that.

import { get, post, Refusal } from "./client.js";
import { toast } from "./overlays.js";

export const session = {
  table: null, // the server's latest report
  eyes: "auto", // a seat, "all", or "auto" to follow whichever of this link's seats is asked
  seat: null, // the seat that "auto" has come to
  at: null, // a position on the timeline, or null for the latest
  trace: false,
  handOver: null, // the seat to whom a shared screen must be passed
};

let draw = () => {};
let loading = null;
let outdated = false;
let acting = false;

export function viewpoint() {
  const seat = session.eyes === "auto" ? session.seat : session.eyes;
  return { seat, at: session.at, trace: session.trace ? 1 : null };
}

// One request at a time: dragging the timeline asks far more often than the server need answer.
export function refresh() {
  outdated = true;
  loading ??= load().finally(() => (loading = null));
  return loading;
}

async function load() {
  while (outdated) {
    outdated = false;
    const table = await get("table", viewpoint());
    if (table.designer && session.at >= table.designer.end && !outdated) session.at = null;
    if (!followSeat(table)) {
      session.table = table;
      draw();
    }
  }
}

// Whether the report must be fetched again, through other eyes.
function followSeat(table) {
  session.handOver = null;
  if (session.eyes !== "auto") return false;
  const shared = table.secrets && !table.designer && table.seats.length > 1;
  const wanted = table.seats.includes(table.asked) ? table.asked : table.seat;
  if (shared && table.asked !== null && wanted !== session.seat) {
    session.handOver = wanted;
    return false;
  }
  session.seat = wanted;
  outdated ||= wanted !== table.seat;
  return wanted !== table.seat;
}

export function look(changes) {
  Object.assign(session, changes);
  return refresh().catch(complain);
}

export async function act(path, query = {}) {
  if (acting) return;
  acting = true;
  document.body.setAttribute("aria-busy", "true");
  try {
    await post(path, { turn: session.table.turn, ...query });
    if (path !== "pause") session.at = null;
  } catch (error) {
    complain(error);
  }
  await refresh().catch(complain);
  acting = false;
  document.body.removeAttribute("aria-busy");
}

export const answer = (option) => act("answer", { option: option.index, at: session.table.designer && session.at });

export function complain(error) {
  if (error instanceof Refusal) toast(error.message);
  else if (error instanceof TypeError && /fetch|network|load failed/i.test(error.message)) {
    toast("The table is out of reach. Trying again…");
  } else console.error(error);
}

export async function watch(drawing) {
  draw = drawing;
  for (;;) {
    try {
      const news = session.table && (await get("news", { stamp: session.table.stamp }));
      await loading;
      if (!news || news.stamp !== session.table.stamp) await refresh();
    } catch (error) {
      complain(error);
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
}
