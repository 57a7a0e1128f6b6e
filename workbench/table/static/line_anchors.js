// Finds a line of the log again after the log has changed: by an edit, a step in time, or other eyes.

// An edit is apt to change a line's numbers, and the cards that are said to count towards them.
const shape = (text) => text.replace(/ That counts .*/, "").replace(/(Player \d+)|\d+/g, "$1");

// Only the designer is told where each decision's lines end. To a seat, the log is all one stretch.
function stretch(table, position) {
  const lengths = table.logLengths ?? [table.log.length];
  if (position >= lengths.length) return { start: 0, end: 0 };
  // The last line of one decision may be rewritten by the next.
  return { start: position === 0 ? 0 : Math.max(0, lengths[position - 1] - 1), end: lengths[position] };
}

export function anchorOf(table, number) {
  const position = table.logLengths?.findIndex((length) => number < length) ?? 0;
  return { position, offset: number - stretch(table, position).start, text: table.log[number][0] };
}

// The number of the nearest line of that decision which says the same, but for its numbers. It is null if none does.
export function lineAt(table, { position, offset, text }) {
  const { start, end } = stretch(table, position);
  const distance = (number) => Math.abs(number - start - offset);
  let nearest = null;
  for (let number = start; number < Math.min(end, table.log.length); number += 1) {
    const isAlike = shape(table.log[number][0]) === shape(text);
    if (isAlike && (nearest === null || distance(number) < distance(nearest))) nearest = number;
  }
  return nearest;
}
