// Slides each thing from where it was drawn to where it is drawn now.

const STILL = matchMedia("(prefers-reduced-motion: reduce)");
const MOVING = ".card, .token, .back, .figure";

function places(root) {
  const found = new Map();
  for (const element of root.querySelectorAll(`:is(${MOVING})[data-thing], [data-holds]`)) {
    const place = { element, box: element.getBoundingClientRect() };
    const { thing = "", also = "", holds = "" } = element.dataset;
    for (const id of `${thing} ${also} ${holds}`.split(" ")) found.set(id, place);
  }
  return found;
}

export function withMotion(root, redraw) {
  if (STILL.matches) return redraw();
  const before = places(root);
  redraw();
  if (!before.size) return;
  for (const [id, { element, box }] of places(root)) {
    if (element.dataset.thing !== id) continue;
    const old = before.get(id)?.box;
    const timing = { duration: 320, easing: "cubic-bezier(.2, .8, .2, 1)" };
    if (!old) element.animate({ opacity: [0, 1], scale: [0.85, 1] }, timing);
    else if (Math.hypot(old.x - box.x, old.y - box.y) > 2) {
      element.animate({ translate: [`${old.x - box.x}px ${old.y - box.y}px`, "0 0"] }, timing);
    }
  }
}
