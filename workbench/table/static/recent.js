// What has just happened.

import { byId, fill, make } from "./dom.js";

export function drawRecent(table) {
  const last = table.log.findLast(([, style]) => style !== "phase");
  fill(byId("recent"), last && make("p", {}, last[0]));
}
