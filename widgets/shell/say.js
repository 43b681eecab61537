/** The board's own words. Sentences about the game come from Python, already translated. */

/** @type {Record<string, string>} */
let words = {};

/** @type {string[]} by seat, or "" */
let names = [];

/** @param {Record<string, string>} catalogue by English text @param {string[]} players their names */
export function speak(catalogue, players = []) {
  [words, names] = [catalogue, players];
}

/** What a player such as "p1" is called. Any other text stays as it is. @param {string} player */
export const called = (player) => (/^p\d$/.test(player) && names[Number(player[1]) - 1]) || player;

/** @param {string} text a literal, with {fields} @param {Record<string, string | number>} fields */
export function say(text, fields = {}) {
  return (words[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => called(`${fields[name]}`));
}

/**
 * @param {string} one @param {string} many @param {number} n
 * @param {Record<string, string | number>} fields
 */
export function sayNumber(one, many, n, fields = {}) {
  const text = Math.abs(n) === 1 ? one : many;
  return say(text, { n, ...fields });
}

/** Programs and files know the first branch as "main" in every language. @param {string} branch */
export const branchTitle = (branch) => (branch === "main" ? say("main") : branch);

/** @param {number} n */
export const cards = (n) => sayNumber("{n} card", "{n} cards", n);
