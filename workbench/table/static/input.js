// Clicks, keys and hovering.

import { drawFace, drawThing } from "./cards.js";
import { choose, lightUp, offered, pick, takeForcedMove, unpick } from "./choosing.js";
import { travel } from "./designer.js";
import { byId, capital, make } from "./dom.js";
import { contents, things } from "./felt.js";
import { closeInspector, explainLine, explainNumbers } from "./inspector.js";
import { keysFor } from "./keys.js";
import { float, hide, openSheet } from "./overlays.js";
import { isAsking, setAsking } from "./recent.js";
import { session } from "./session.js";

const NO_HOVER = matchMedia("(hover: none)");
const thingAt = (element) => things.get(Number(element?.closest("[data-thing]")?.dataset.thing));

function press(target) {
  const thing = thingAt(target);
  if (!thing) return;
  const number = target.closest("[data-number]");
  const live = target.closest(".live");
  if (isAsking() || (number && asksAbout(number, live))) {
    setAsking(false);
    const part = number?.dataset.part ?? target.closest("[data-design]")?.dataset.design;
    explainNumbers(thing.id, number?.dataset.number, part);
  } else if (live) {
    const worthReading = NO_HOVER.matches && live.closest(".card:not(.large)");
    pick(live, worthReading && ((buttons) => closeUp(thing, buttons)));
  } else if ("face" in thing) closeUp(thing);
  else if (!thing.back) explainNumbers(thing.id);
}

// Whether a click on a number asks where it came from, rather than playing or enlarging what it is on.
function asksAbout(number, live) {
  if (number.closest(".large")) return true;
  if (NO_HOVER.matches && number.closest(".card")) return false;
  // A number fills most of a token or a cell, so there even the designer's click is an answer if it can be one.
  return !live || (session.table.designer && !number.closest(".cell, .token"));
}

function closeUp(thing, buttons) {
  const { table } = session;
  const inside = thing.zones.filter((zone) => zone.things.length > 0);
  openSheet(
    thing.name,
    make(".close-up", {}, drawThing(thing, table.faces, "large"), buttons),
    make("button", { onclick: () => explainNumbers(thing.id) }, "Explain its numbers"),
    inside.map((zone) => [make("h3", {}, capital(zone.label)), contents(table, zone)]),
  );
}

function hover({ target }) {
  const element = target.closest?.(":is(#felt, #prompt) :is(.card, .small, .figure, .strip, .carried)");
  const thing = thingAt(element);
  const face = session.table?.faces[element?.closest("[data-face]")?.dataset.face ?? thing?.face];
  if (!face || NO_HOVER.matches || !byId("menu").hidden) return hide("preview");
  const card = drawFace(face, thing);
  card.classList.add("large");
  float("preview", element, card, { beside: true });
}

function key(event) {
  const { target } = event;
  if (!session.table || event.ctrlKey || event.metaKey || event.altKey || target.matches("select, textarea")) return;
  const option = byId("menu").hidden && offered()[keysFor(offered()).indexOf(event.key)];
  if (["Enter", " "].includes(event.key) && target.matches("[data-thing], [data-design]")) {
    event.preventDefault();
    if (!event.repeat) press(target);
  } else if (byId("sheet").open) return;
  else if (event.key === "Escape") {
    closeInspector();
    setAsking(false);
    unpick();
  } else if (option && !event.repeat) choose(option);
  else if (session.table.designer && ["ArrowLeft", "ArrowRight"].includes(event.key) && target.id !== "timeline") {
    travel(event.key === "ArrowLeft" ? -1 : 1);
  }
}

export function listen() {
  document.addEventListener("click", ({ target, detail }) => {
    if (!target.closest("#menu")) hide("menu");
    const line = target.closest("[data-line]");
    if (line) {
      setAsking(false);
      explainLine(Number(line.dataset.line));
    } else if (detail < 2 && target.closest("#felt, #sheet")) press(target); // the second of a double click is dropped
    if (target.closest(".pile")) lightUp(byId("sheet"));
  });
  document.addEventListener("pointerover", hover);
  document.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && hover(event));
  document.addEventListener("keydown", key);
  byId("forced").checked = localStorage.getItem("forced") !== "no";
  byId("forced").addEventListener("change", ({ target }) => {
    localStorage.setItem("forced", target.checked ? "yes" : "no");
    takeForcedMove();
  });
  byId("show-log").addEventListener("click", ({ target }) => {
    target.setAttribute("aria-expanded", document.body.classList.toggle("reading"));
  });
}
