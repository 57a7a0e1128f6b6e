// The text on a card: its icons, which way it runs, and a name's initials.

import { make } from "./dom.js";
import { session } from "./session.js";

// The server puts one of these private letters in the place of each icon.
const ICON = /([\u{10f000}-\u{10ffff}])/u;
const LEFTWARD = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

export const paragraph = (description, text) => make(description, { dir: direction(text) }, withIcons(text));

// As on paper, a text runs the way that most of its letters do.
export function direction(text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  const leftward = letters.filter((letter) => LEFTWARD.test(letter));
  return leftward.length > 0 && 2 * leftward.length >= letters.length ? "rtl" : null;
}

export const withIcons = (text) =>
  text
    .split(ICON)
    .map((piece) => (Object.hasOwn(session.table.icons, piece) ? icon(session.table.icons[piece]) : piece));

export const pictureAddress = (name) => `icon?name=${encodeURIComponent(name)}`;

function icon({ name, label, symbol, colour, hasPicture }) {
  const drawn = make("b.in-text", { role: "img", "aria-label": label, title: label, "--icon": colour }, symbol);
  if (!hasPicture) return drawn;
  const onerror = ({ target }) => target.replaceWith(drawn);
  return make("img.in-text", { src: pictureAddress(name), alt: label, title: label, onerror });
}

// "Ember Scout" is ES, "Mako" is Ma, and "Guard B" is just B.
export function initials(name) {
  const words = name
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => [...word]);
  if (words.length < 2) return (words[0] ?? []).slice(0, 2).join("");
  return words.at(-1).length === 1 ? words.at(-1)[0] : words[0][0] + words.at(-1)[0];
}
