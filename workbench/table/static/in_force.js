// The lasting effects that are in force. felt.js lays this in the middle of the table.

import { fill, make } from "./dom.js";

const list = make("ul", { id: "effects", tabindex: "0" });

export const inForce = make(
  "section",
  { id: "in-force", "aria-label": "In force", hidden: true },
  make("h3", {}, "In force"),
  list,
);

export function drawInForce(effects) {
  inForce.hidden = effects.length === 0;
  fill(
    list,
    effects.map((effect) => make("li", {}, effect)),
  );
}
