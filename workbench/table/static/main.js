// Draws the whole page from each of the server's reports.

import { drawPrompt } from "./choosing.js";
import { drawTools } from "./designer.js";
import { byId, fill, make } from "./dom.js";
import { drawFelt } from "./felt.js";
import { fit, revealChoices } from "./fitting.js";
import { keepingFocus } from "./focus.js";
import { drawInForce } from "./in_force.js";
import { closeInspector, followExplanation } from "./inspector.js";
import { listen } from "./input.js";
import { drawLog } from "./log.js";
import { withMotion } from "./motion.js";
import { closeSheet, hide } from "./overlays.js";
import { drawRecent } from "./recent.js";
import { decisionOf, session, watch } from "./session.js";

let drawn = null;

function draw() {
  const { table } = session;
  const before = drawn;
  drawn = table;
  document.title = `${table.decision ? "● " : ""}${table.title}`;
  fill(byId("title"), table.title);
  fill(
    byId("phases"),
    table.phases.map((phase) => make("li", {}, phase)),
  );
  hide("preview");
  if (table.covered && !before?.covered) forgetHolder();
  keepingFocus(!before || decisionOf(before) !== decisionOf(table), () => {
    drawTools(table);
    drawLog(table.log);
    drawInForce(table.inForce);
    if (!table.covered) {
      drawRecent(table);
      followExplanation();
    }
    withMotion(byId("felt"), () => {
      drawFelt(table);
      drawPrompt();
      fit();
    });
  });
  revealChoices(`${decisionOf(table)} ${table.seat}`);
}

// Nothing that the last player had open stays on a shared screen that is changing hands.
function forgetHolder() {
  closeSheet();
  closeInspector();
  for (const id of ["sheet", "menu", "preview", "inspector"]) fill(byId(id));
  fill(byId("recent"), make("p.aside", {}, "The table shows only what everybody knows."));
}

listen();
watch(draw);
