// What floats above the table: the sheet, the small menu, the enlarged card and the passing message.

import { byId, fill, make } from "./dom.js";

let fading;

export function toast(text) {
  fill(byId("toast"), text).hidden = false;
  clearTimeout(fading);
  fading = setTimeout(() => (byId("toast").hidden = true), 4000);
}

export function openSheet(title, ...content) {
  const sheet = byId("sheet");
  const close = make("button", { onclick: () => sheet.close(), "aria-label": "Close" }, "×");
  fill(sheet, make(".inside", {}, make(".heading", {}, make("h2", { id: "sheet-title" }, title), close), content));
  hide("preview");
  if (!sheet.open) sheet.showModal();
}

// Each of the `answers` is a label and what it does. Cancel has the focus, so that a stray key does no harm.
export function askFirst(title, words, answers) {
  const button = ([label, action]) => {
    const onclick = ({ detail }) => {
      if (detail > 1) return; // the rest of the double click that opened the sheet
      closeSheet();
      action();
    };
    return make("button.primary", { onclick }, label);
  };
  const cancel = make("button", { onclick: closeSheet }, "Cancel");
  openSheet(title, make("p", {}, words), make(".options", {}, answers.map(button), cancel));
  cancel.focus();
}

export const closeSheet = () => byId("sheet").close();

export const hide = (id) => (byId(id).hidden = true);

// Shows an overlay beside an element or above it, and within the window.
export function float(id, anchor, content, { beside = false } = {}) {
  const overlay = fill(byId(id), content);
  overlay.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = overlay;
  const at = anchor.getBoundingClientRect();
  const right = at.right + 12 + width < innerWidth ? at.right + 12 : at.left - 12 - width;
  const left = beside ? right : at.left + (at.width - width) / 2;
  const top = beside
    ? at.top + (at.height - height) / 2
    : at.top - height - 8 < 0
      ? at.bottom + 8
      : at.top - height - 8;
  const floor = beside ? byId("prompt").getBoundingClientRect().top : innerHeight;
  overlay.style.left = `${Math.max(8, Math.min(left, innerWidth - width - 8))}px`;
  overlay.style.top = `${Math.max(8, Math.min(top, floor - height - 8))}px`;
  return overlay;
}

byId("sheet").addEventListener("click", (event) => event.target === byId("sheet") && closeSheet());
