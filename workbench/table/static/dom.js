// Makes elements. Every text goes in as a text node, so nothing that a script says can become markup.

export const byId = (id) => document.getElementById(id);

// make("button.option", { onclick, "data-id": 3, "--hue": "#fff" }, "text", child, [children])
export function make(description, attributes = {}, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  if (tag === "button") element.type = "button";
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false || value === "") continue;
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const playerName = (seat) => `Player ${seat + 1}`;

const SEAT_COLOURS = ["#e0604c", "#4c94e0", "#d9a521", "#9a6fdb", "#2fb3a0", "#d9679f", "#86a832", "#b07a4f"];
export const seatColour = (seat) =>
  seat === null || seat === undefined ? "" : SEAT_COLOURS[seat % SEAT_COLOURS.length];
