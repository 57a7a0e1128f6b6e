// The designer's tools: the timeline, whose eyes to see with, branches, and exports.

import { branchList } from "./branches.js";
import { download, get } from "./client.js";
import { byId, fill, make, playerName } from "./dom.js";
import { askForNewGame } from "./ending.js";
import { drawNotices } from "./notices.js";
import { closeSheet, openSheet } from "./overlays.js";
import { act, complain, look, session, viewpoint } from "./session.js";

export function drawTools(table) {
  const { designer } = table;
  byId("designer").hidden = byId("trace-switch").hidden = !designer;
  byId("forced").parentElement.hidden = Boolean(designer);
  document.body.classList.toggle("designing", Boolean(designer));
  if (!designer) return;
  const { end } = designer;
  const position = session.at ?? designer.position;
  Object.assign(byId("timeline"), { max: end, value: position });
  fill(byId("position"), `${designer.position} / ${end}`);
  byId("earlier").disabled = position === 0;
  byId("later").disabled = byId("branch").disabled = position === end;
  fill(byId("pause"), table.paused ? "Resume bots" : "Pause bots").hidden = table.who.every((who) => who === "human");
  drawNotices(designer);
  drawEyes(table);
}

function drawEyes(table) {
  const seats = table.players.map((_, seat) => [`${seat}`, `See as ${playerName(seat)}`]);
  const choices = table.seats.length
    ? [["auto", "See as whoever plays"], ...seats, ["all", "See everything"]]
    : [["auto", "See everything"], ...seats];
  const eyes = byId("eyes");
  if (eyes.length !== choices.length)
    fill(
      eyes,
      choices.map(([value, text]) => make("option", { value }, text)),
    );
  eyes.value = `${session.eyes}`;
}

export function travel(steps) {
  const { position, end } = session.table.designer;
  look({ at: Math.max(0, Math.min(end, (session.at ?? position) + steps)) });
}

async function exportTest() {
  const { text } = await get("test", viewpoint());
  const box = make(
    "textarea",
    { id: "test-text", readonly: true, spellcheck: "false", "aria-label": "The test" },
    text,
  );
  const copy = () => {
    box.select();
    navigator.clipboard?.writeText(text);
  };
  const advice = make(
    "p.aside",
    {},
    "Paste it into one of the game's scripts, and add what you expect to happen next.",
  );
  openSheet("This position as a test", advice, box, make("button.primary", { onclick: copy }, "Copy"));
}

async function saveCopy() {
  const address = URL.createObjectURL(await download("save", viewpoint()));
  make("a", { href: address, download: `game-${session.table.designer.seed}.jsonl` }).click();
  setTimeout(() => URL.revokeObjectURL(address), 10000);
}

async function openMore() {
  const { branches } = await get("branches");
  const { links, seed } = session.table.designer;
  const returnTo = (branch) => {
    closeSheet();
    act("return", { branch });
  };
  const link = ({ name, token }) => {
    const href = new URL(`../${token}/`, location.href).href;
    return make("li", {}, make("strong", {}, name), make("a", { href, target: "_blank", rel: "noreferrer" }, href));
  };
  openSheet(
    "Links and saves",
    links.length > 0 && [make("h3", {}, "A link for each seat"), make("ul.links", {}, links.map(link))],
    make("h3", {}, `This game, with seed ${seed}`),
    make(
      ".options",
      {},
      make("button", { onclick: () => saveCopy().catch(complain) }, "Download this position"),
      make("button", { onclick: () => askForNewGame(session.table) }, "New game"),
    ),
    branches.length > 0 && [make("h3", {}, "Go back to a branch that was left"), branchList(branches, returnTo)],
  );
}

const on = (id, event, listener) => byId(id).addEventListener(event, listener);
on("timeline", "input", ({ target }) => look({ at: target.valueAsNumber }));
on("earlier", "click", () => travel(-1));
on("later", "click", () => travel(1));
on("eyes", "change", ({ target }) => look({ eyes: /^\d+$/.test(target.value) ? Number(target.value) : target.value }));
on("trace", "change", ({ target }) => look({ trace: target.checked }));
on("branch", "click", () => act("branch", { at: session.at }));
on("pause", "click", () => act("pause", { paused: Number(!session.table.paused) }, { stays: true }));
on("export", "click", () => exportTest().catch(complain));
on("more", "click", () => openMore().catch(complain));
