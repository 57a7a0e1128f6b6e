// Draws a thing's fields and shown values. Those that the script calls prominent come first, and larger.

import { capital, make, seatColour } from "./dom.js";
import { initials } from "./text.js";

export function drawCounters(thing) {
  return thing.counters.toSorted((one, other) => !one.prominent - !other.prominent).map(drawCounter);
}

export function drawCounter(counter) {
  const { name, label, title = label, text, symbol, colour, form, seat, prominent } = counter;
  const hue = colour || seatColour(seat) || (prominent && counter.keyColour);
  const isKeyed = prominent && counter.key;
  return make(
    `span.counter.${form}${prominent ? ".prominent" : ""}`,
    { "data-number": name, "--hue": hue, title: `${capital(title)}${text && ": "}${text}` },
    !isKeyed && key(counter),
    symbol && form !== "member" && make("em", {}, symbol),
    make("small", {}, isKeyed ? `${counter.keySymbol ?? ""} ${capital(counter.key)} ${label}` : capital(label)),
    text && make("b", {}, text),
  );
}

const key = ({ key, keySeat, keyColour }) => key && make("i.key", { "--key": seatColour(keySeat) || keyColour }, key);

const LONGEST_SIGN = 5;
const shortened = (words) => capital(words.length > LONGEST_SIGN ? initials(words) : words);

// A field that holds a member, such as a cell's ground, is known by that member.
export const isLoneMember = (counter) => counter.form === "member" && !counter.key;
export const signOfMember = ({ symbol, text }) => symbol || initials(capital(text));

// On a board there is room only for a sign and a number. The legend gives the words.
export function drawToken(counter) {
  if (isLoneMember(counter)) return drawToken({ ...counter, form: "", symbol: signOfMember(counter), text: "" });
  const { name, label, title = label, text, symbol, colour, keySeat, keyColour, keySymbol } = counter;
  const member = keyColour === undefined ? "" : counter.key.replace(/^P\d+ /, "");
  const sign = keySymbol || [symbol || shortened(label), shortened(member)].filter(Boolean).join(" ");
  const hue = keyColour || colour || (keySeat !== undefined && `color-mix(in srgb, ${seatColour(keySeat)} 60%, black)`);
  return make(
    "span.counter.on-board",
    { "data-number": name, "--hue": hue, title: `${capital(title)}${text && ": "}${text}` },
    keySeat !== undefined && make("i.key", { "--key": seatColour(keySeat) }, `P${keySeat + 1}`),
    make("em", {}, sign),
    text && make("b", {}, text),
  );
}
