// The key that answers with each option.

const DIGITS = [..."123456789"];
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

const numberIn = ({ label }) => label.match(/^\D*?(-?\d+)\D*$/)?.[1];

// Where options differ by a number, somebody who types 3 means 3. So a digit is then that number's key, or nothing's.
export function keysFor(options) {
  const numbers = options.map(numberIn);
  const given = numbers.filter((number) => number !== undefined);
  const different = new Set(given);
  if (different.size < 2) return [...DIGITS, ...LETTERS].slice(0, options.length);
  const areKeys = different.size === given.length && given.every((number) => number.length === 1);
  const letters = [...LETTERS];
  return numbers.map((number) => (areKeys && number !== undefined ? number : letters.shift()));
}
