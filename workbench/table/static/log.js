// The narrated log. Only the lines that differ are drawn again.

import { byId, make } from "./dom.js";

let drawn = [];
let following = true; // whether the reader is at the end, and so wants to stay there
let isHandled = false; // whether the reader has touched the log since the table was last drawn

export function drawLog(lines) {
  isHandled = false;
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
// The log also scrolls when the page is laid out afresh, which must not count as the reader's doing.
for (const deed of ["wheel", "touchmove", "pointerdown", "keydown"]) {
  byId("log").addEventListener(deed, () => (isHandled = true), { passive: true });
}
byId("log").addEventListener("scroll", ({ target }) => {
  if (!target.clientHeight) return;
  const isAtEnd = target.scrollHeight - target.scrollTop - target.clientHeight < 60;
  if (isHandled || isAtEnd) following = isAtEnd;
  else if (following) showLatest();
});
new ResizeObserver(() => following && showLatest()).observe(byId("log"));
