// Shows the designer why an event happened, and what made a number.

import { get } from "./client.js";
import { byId, capital, fill, make } from "./dom.js";
import { closeSheet, hide } from "./overlays.js";
import { complain, look, session, viewpoint } from "./session.js";

export async function explainLine(button) {
  try {
    const { text, position, steps } = await get("why", { ...viewpoint(), line: button.dataset.line });
    const travel = make(
      "button",
      { id: "travel-here", onclick: () => look({ at: position }) },
      `Go to decision ${position}`,
    );
    show("Why?", make("p.subject", {}, text), chain(steps), travel);
    button.classList.add("explained");
  } catch (error) {
    complain(error);
  }
}

// With a name, that number comes first, and open.
export async function explainNumbers(thing, name = null, part = null) {
  try {
    const found = await get("numbers", { ...viewpoint(), thing, part });
    const ordered = found.numbers.toSorted((one, other) => (other.name === name) - (one.name === name));
    const drawn = ordered.map((number) =>
      make(
        "details",
        { open: number.name === name },
        make("summary", {}, capital(number.label), make("b", {}, number.text)),
        number.steps.length ? chain(number.steps) : make("p.aside", {}, "It has not changed."),
      ),
    );
    closeSheet();
    show(found.name, drawn.length ? drawn : make("p.aside", {}, "It has no numbers."));
  } catch (error) {
    complain(error);
  }
}

export function followExplanation() {
  if (session.handOver !== null) closeInspector();
}

function chain(steps) {
  const drawn = steps.map(({ role, name, source, when, place, code }) =>
    make(
      "li",
      {},
      make("p", {}, make("span.role", {}, role), source && make("strong", {}, `${source}: `), name),
      when && make("p.aside", {}, when),
      place && make("code", {}, code),
      place && make("small.place", {}, place),
    ),
  );
  return make("ol.chain", {}, drawn);
}

function show(title, ...content) {
  closeInspector();
  const close = make("button", { onclick: closeInspector, "aria-label": "Close" }, "×");
  const inspector = fill(byId("inspector"), make(".heading", {}, make("h2", {}, title), close), content);
  inspector.hidden = false;
  inspector.scrollTop = 0;
  document.body.classList.add("reading");
}

export function closeInspector() {
  hide("inspector");
  byId("log").querySelector(".explained")?.classList.remove("explained");
}
