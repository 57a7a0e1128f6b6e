// The narrated log. Only the lines that differ are drawn again.

import { byId, make } from "./dom.js";

let drawn = [];
let following = true; // whether the reader is at the end, and so wants to stay there

export function drawLog(lines) {
  const log = byId("log");
  let same = 0;
  while (same < drawn.length && same < lines.length && String(drawn[same]) === String(lines[same])) same += 1;
  if (same === drawn.length && same === lines.length) return;
  while (log.children.length > same) log.lastChild.remove();
  const added = document.createDocumentFragment();
  lines.slice(same).forEach(([text, style, depth], offset) => {
    const words = make("button", { "data-line": same + offset, tabindex: "-1" }, text);
    added.append(make(`li.${style}`, { "--depth": Math.min(depth, 5) }, words));
  });
  log.append(added);
  if (following || same < drawn.length - 1) showLatest();
  drawn = lines;
}

function showLatest() {
  byId("log").scrollTop = byId("log").scrollHeight;
}

// The log is one stop for the Tab key, and the arrow keys go from line to line.
byId("log").addEventListener("keydown", (event) => {
  const step = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[event.key];
  if (!step) return;
  event.preventDefault();
  const line = event.target.closest("li");
  (line ? line[step] : byId("log").lastElementChild)?.querySelector("button").focus();
});
byId("log").addEventListener("scroll", ({ target }) => {
  if (target.clientHeight) following = target.scrollHeight - target.scrollTop - target.clientHeight < 60;
});
new ResizeObserver(() => following && showLatest()).observe(byId("log"));
