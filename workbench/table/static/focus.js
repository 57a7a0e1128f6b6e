// Keeps a keyboard player's place on a page that is drawn afresh after every move.

import { byId } from "./dom.js";

const NAMES = ["id", "data-option", "data-key", "data-thing", "data-line"];

let usesKeyboard = false;
let playsOnFelt = false; // whether the player answers with the cards, or with the buttons

// `isNewDecision` means that the buttons are others, even where they look the same.
export function keepingFocus(isNewDecision, redraw) {
  const twin = selectorFor(document.activeElement, isNewDecision);
  redraw();
  const { activeElement } = document;
  const isLost = [document.body, byId("prompt")].includes(activeElement) || !canFocus(activeElement);
  if (!isLost || byId("sheet").open) return;
  const same = twin && document.querySelector(twin);
  if (same && canFocus(same) && (!isNewDecision || !same.closest("#felt") || same.matches(".live"))) {
    same.focus({ preventScroll: true });
  } else if (usesKeyboard || byId("reveal")) firstAnswer().focus({ preventScroll: true });
}

const canFocus = (element) => !element.disabled && element.getClientRects().length > 0;

function selectorFor(element, isNewDecision) {
  const area = element.parentElement?.closest("#felt, #prompt, #recent");
  const name = NAMES.find((each) => element.hasAttribute(each));
  if (!area || !name || (isNewDecision && name === "data-option")) return null;
  return `#${area.id} [${name}="${CSS.escape(element.getAttribute(name))}"]`;
}

// While there is nothing to answer, the prompt itself holds the focus.
function firstAnswer() {
  const card = playsOnFelt && [...byId("felt").querySelectorAll(".live")].find(canFocus);
  return byId("reveal") || card || byId("prompt").querySelector(".option") || byId("prompt");
}

byId("prompt").tabIndex = -1;
addEventListener("pointerdown", () => (usesKeyboard = false), true);
addEventListener(
  "keydown",
  (event) => {
    usesKeyboard = true;
    if (event.target.closest("#felt")) playsOnFelt = true;
    else if (event.target.closest("#prompt .option")) playsOnFelt = false;
    // The focus moves on to the next question, which a key that is held down must not answer too.
    if (event.repeat && event.key === "Enter") event.preventDefault();
  },
  true,
);
