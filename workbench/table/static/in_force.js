// The lasting effects that are in force.

import { byId, fill, make } from "./dom.js";

export function drawInForce(effects) {
  byId("in-force").hidden = effects.length === 0;
  fill(byId("effects"), effects.map((effect) => make("li", {}, effect)));
}
