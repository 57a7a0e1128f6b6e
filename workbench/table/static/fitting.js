// Scales the table to its window, and scrolls to what can be chosen where it still does not fit.

import { byId } from "./dom.js";

const ZOOMS = [0.74, 0.8, 0.86, 0.93, 1, 1.1, 1.2, 1.35, 1.5];
const NARROW = matchMedia("(max-width: 820px)");
const SLACK = 1.12; // it grows only with room to spare, or it would pulse as cards come and go

let step = ZOOMS.indexOf(1);
let revealed;

export function fit() {
  const felt = byId("felt");
  const heightAt = (tried) => {
    felt.style.setProperty("--zoom", ZOOMS[tried]);
    return [...felt.children].reduce((sum, part) => sum + part.getBoundingClientRect().height + 12, 0);
  };
  if (NARROW.matches) step = ZOOMS.indexOf(1);
  else if (heightAt(step) > felt.clientHeight) {
    while (step > 0 && heightAt(step) > felt.clientHeight) step -= 1;
  } else if (heightAt(step) * SLACK < felt.clientHeight) {
    while (step + 1 < ZOOMS.length && heightAt(step + 1) * SLACK < felt.clientHeight) step += 1;
  }
  felt.style.setProperty("--zoom", ZOOMS[step]);
}

export function revealChoices(decision) {
  if (decision === revealed) return;
  revealed = decision;
  const felt = byId("felt");
  if (felt.scrollHeight <= felt.clientHeight) return;
  const live = [...felt.querySelectorAll(".live")];
  for (const element of [live.at(-1), live[0]]) element?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

addEventListener("resize", fit);
