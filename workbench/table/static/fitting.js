// Fits the table to its window. With room to spare it is drawn larger. It is never drawn smaller, as its text is
// already the smallest that can be read. Instead, zones take shorter forms, the least important first.

import { byId } from "./dom.js";

const NARROW = matchMedia("(max-width: 820px)");
const ZOOMS = [1, 1.1, 1.2, 1.35, 1.5, 1.7, 1.9];
const LARGEST_ON_A_PHONE = 1.35;
const TALLEST_USUAL_PROMPT = 124;
const LEAST_TO_SCROLL_IN = 120;

// The style sheets draw the forms: "full", "in-line" (the same, on one line that may scroll), "wide" (all the words, in
// less height), "brief" (no sentences) and "bare".
// Each zone starts in its shortest form. Then, in this order, each takes the first of these forms that there is room for.
const SHORTEST = { hand: "wide", vital: "brief", watched: "brief", ordinary: "bare", remote: "bare" };
const WISHES = [
  ["vital", ["wide"]],
  ["watched", ["wide"]],
  ["hand", ["full"]],
  ["ordinary", ["brief"]],
  ["remote", ["brief"]],
  ["vital", ["full"]],
  ["watched", ["full"]],
  ["ordinary", ["full", "wide"]],
  ["remote", ["full", "wide"]],
];

let step = ZOOMS.length - 1; // it grows again only with the window, or it would pulse as cards come and go
let held = new Map(); // the heights that parts of the page have had, which they keep so that nothing jumps back
let revealed;

const all = (selector) => [...byId("felt").querySelectorAll(selector)];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const heightOf = (element) => element.getBoundingClientRect().height;

function neededHeight() {
  const gap = parseFloat(getComputedStyle(byId("felt")).rowGap);
  return gap + sum(all(":scope > *").map((part) => heightOf(part) + gap));
}

// How much lies out of sight, in rows that scroll sideways. A badge may stick out a little.
const hiddenWidth = () => sum(all("[data-scroll]").map((row) => Math.max(0, row.scrollWidth - row.clientWidth - 4)));

function fitsAt(tried, room) {
  byId("felt").style.setProperty("--zoom", ZOOMS[tried]);
  // It is never enlarged so far that even a long list of options would cover some of it.
  const height = tried > 0 ? heightOf(byId("felt")) : room;
  return neededHeight() <= height && hiddenWidth() === 0;
}

function setForms(formOf) {
  for (const zone of all(".zone")) zone.dataset.form = formOf(zone);
}

// Gives whether the whole table fits, with every zone in full.
function zoomToFit(room) {
  setForms(() => "full");
  while (step > 0 && !fitsAt(step, room)) step -= 1;
  return fitsAt(step, room);
}

// Gives whether that is good enough: it fits, and on a wide screen the most important cards have all their words.
function shortenZones(room) {
  setForms(shortestForm);
  let size = measure();
  for (const [importance, forms] of WISHES) {
    const groups = new Set(all(`.zone[data-importance="${importance}"]`).map(groupOf));
    for (const group of groups) size = lengthen(group, forms, room, size);
  }
  const terse = all('.zone:is([data-importance="vital"], [data-importance="watched"])[data-form="brief"]');
  return neededHeight() <= room && (NARROW.matches || terse.length === 0);
}

function shortestForm(zone) {
  if (zone.matches(".of-tokens")) return zone.matches(".middle .prominent") ? "full" : "bare";
  const isLongHand = zone.closest(".held") && SHORTEST[zone.dataset.importance] === "wide";
  return isLongHand && !NARROW.matches ? "in-line" : SHORTEST[zone.dataset.importance];
}

// Each measurement lays the whole table out again, which is most of the time that a move takes to draw.
const measure = () => ({ height: neededHeight(), hidden: hiddenWidth() });

// The tokens of one line are all of one size.
const groupOf = (zone) => zone.closest(".side .tokens") ?? zone;

// Takes the table's size as it is, and gives its size afterwards.
function lengthen(group, forms, room, size) {
  const zones = group.matches(".zone") ? [group] : [...group.children];
  const shorter = zones[0].dataset.form;
  const take = (form) => zones.forEach((zone) => (zone.dataset.form = form));
  for (const form of forms) {
    if (form === shorter) break;
    take(form);
    const longer = measure();
    if (longer.height <= Math.max(room, size.height) && longer.hidden <= size.hidden) return longer;
  }
  take(shorter);
  return size;
}

function couldFit(room) {
  setForms(shortestForm);
  return neededHeight() <= room;
}

function hold(name, height) {
  held.set(name, Math.max(held.get(name) ?? 0, height));
  return held.get(name);
}

// A long list of options covers part of the table while it is there, and does not squeeze it.
function roomForTable() {
  const { style } = document.body;
  const prompt = Math.min(heightOf(byId("prompt")), TALLEST_USUAL_PROMPT);
  style.setProperty("--prompt-height", `${hold("prompt", prompt)}px`);
  style.setProperty("--recent-height", `${hold("recent", heightOf(byId("recent")))}px`);
  return heightOf(byId("felt")) + Math.max(0, heightOf(byId("prompt")) - TALLEST_USUAL_PROMPT);
}

// The seats and the middle keep the heights that they have needed, so that they stay where they are.
const parts = () => ["far", "middle", "near"].flatMap((name) => all(`:scope > .${name}`).map((part) => [name, part]));

function keepHeights() {
  for (const [name, part] of parts()) part.style.minHeight = held.has(name) ? `${held.get(name)}px` : "";
}

function releaseHeights() {
  for (const [name] of parts()) held.delete(name);
  keepHeights();
}

// The room is shared out afresh only when the old shares will not do.
function arrange(room) {
  keepHeights();
  setForms(() => "full");
  if (fitsAt(step, room)) return;
  if (step === 0 && couldFit(room) && shortenZones(room)) return;
  releaseHeights();
  if (!zoomToFit(room)) shortenZones(room);
}

// On a phone, the other players stay in view while you scroll through your own cards.
function pin(near) {
  const room = heightOf(byId("felt"));
  const left = room - (neededHeight() - heightOf(near));
  const isPinned = NARROW.matches && left < heightOf(near) && left >= LEAST_TO_SCROLL_IN;
  if (isPinned) near.style.minHeight = "";
  byId("felt").classList.toggle("pinned", isPinned);
}

export function fit() {
  const felt = byId("felt");
  const [near] = all(".near");
  if (!near) return;
  const scrolled = [felt, ...all("[data-scroll]")].map((row) => [row, row.scrollLeft, row.scrollTop]);
  felt.classList.remove("pinned");
  if (NARROW.matches) step = Math.min(step, ZOOMS.indexOf(LARGEST_ON_A_PHONE));
  arrange(roomForTable());
  for (const [name, part] of parts()) hold(name, heightOf(part) / ZOOMS[step]);
  pin(near);
  for (const [row, left, top] of scrolled) if (left || top) row.scrollTo(left, top);
}

export function revealChoices(decision) {
  if (decision === revealed) return;
  revealed = decision;
  const live = all(".live:not(.entry)");
  const firstOfLastZone = live.at(-1)?.closest(".zone")?.querySelector(".live") ?? live.at(-1);
  for (const element of [firstOfLastZone, live[0]]) element?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

addEventListener("resize", () => {
  [step, held] = [ZOOMS.length - 1, new Map()];
  for (const name of ["--prompt-height", "--recent-height"]) document.body.style.removeProperty(name);
  fit();
});
