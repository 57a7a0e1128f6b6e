// The narrated log. Only the lines that differ are drawn again.

import { byId, make } from "./dom.js";

let drawn = [];

export function drawLog(lines, clickable) {
  const log = byId("log");
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  let same = 0;
  while (same < drawn.length && same < lines.length && String(drawn[same]) === String(lines[same])) same += 1;
  if (same === drawn.length && same === lines.length) return;
  while (log.children.length > same) log.lastChild.remove();
  const added = document.createDocumentFragment();
  lines.slice(same).forEach(([text, style, depth], offset) => {
    const words = clickable ? make("button", { "data-line": same + offset }, text) : text;
    added.append(make(`li.${style}${same > 0 ? ".fresh" : ""}`, { "--depth": Math.min(depth, 5) }, words));
  });
  log.append(added);
  if (atEnd || same < drawn.length - 1) showLatest();
  drawn = lines;
}

export function showLatest() {
  byId("log").scrollTop = byId("log").scrollHeight;
}
