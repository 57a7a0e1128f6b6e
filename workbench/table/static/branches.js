// The list of the lines of play that were left, for the designer to go back to.

import { make, playerName } from "./dom.js";

const decisions = (count) => `${count} decision${count === 1 ? "" : "s"}`;

export const branchList = (branches, returnTo) =>
  make(
    "ul.branches",
    {},
    branches.map((branch) =>
      make(
        "li",
        {},
        make(
          "button",
          { disabled: branch.current, title: branch.file, onclick: () => returnTo(branch.number) },
          make("strong", {}, `Branch ${branch.number}`),
          " ",
          make("span", {}, fork(branch)),
          " ",
          make("small", {}, particulars(branch)),
        ),
      ),
    ),
  );

function fork({ current, seed, fork: shared, next }) {
  if (seed === undefined) return "Its file cannot be read.";
  if (current) return "This is the line on the table.";
  if (shared === undefined) return `Another deal, with seed ${seed}.`;
  if (!next) return `The same moves as this game, up to decision ${shared}.`;
  const who = next.seat === null ? "chance" : playerName(next.seat);
  return `Forks ${shared ? `after decision ${shared}` : "at the start"}, where ${who} chose “${next.label}”.`;
}

function particulars({ length, over, sameRules, time }) {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  const style = isToday ? { timeStyle: "short" } : { dateStyle: "medium", timeStyle: "short" };
  return [
    length !== undefined && decisions(length),
    over && "finished",
    sameRules === false && "played under other rules",
    time && `left at ${new Date(time).toLocaleString(undefined, style)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}
