// Draws the whole page from each of the server's reports.

import { curtain, drawPrompt } from "./choosing.js";
import { drawTools } from "./designer.js";
import { byId, fill, make } from "./dom.js";
import { drawFelt } from "./felt.js";
import { fit, revealChoices } from "./fitting.js";
import { drawInForce } from "./in_force.js";
import { followExplanation } from "./inspector.js";
import { listen } from "./input.js";
import { drawLog } from "./log.js";
import { withMotion } from "./motion.js";
import { closeSheet, hide } from "./overlays.js";
import { drawRecent } from "./recent.js";
import { session, watch } from "./session.js";

function draw() {
  const { table, handOver } = session;
  const covered = handOver !== null;
  const focused = document.activeElement.closest("#felt [data-thing]")?.dataset.thing;
  document.title = `${table.decision ? "● " : ""}${table.title}`;
  fill(byId("title"), table.title);
  fill(byId("phases"), !covered && table.phases.map((phase) => make("li", {}, phase)));
  hide("preview");
  drawTools(table);
  drawLog(covered ? [] : table.log);
  drawRecent(table);
  followExplanation();
  drawInForce(covered ? [] : table.inForce);
  if (covered) {
    closeSheet();
    fill(byId("felt"), curtain());
    byId("reveal").focus();
    drawPrompt();
  } else {
    withMotion(byId("felt"), () => {
      drawFelt(table);
      drawPrompt();
      fit();
    });
    revealChoices(`${table.turn} ${table.designer?.position}`);
    if (focused) byId("felt").querySelector(`[data-thing="${focused}"]`)?.focus({ preventScroll: true });
  }
}

listen();
watch(draw);
