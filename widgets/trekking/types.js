/**
 * The view that Python makes of a position.
 *
 * @typedef {"person" | "event" | "innovation" | "progress" | "wild" | "crystal"} Reward
 * @typedef {{id: string, year: number | null, date: string, title: string, hours: number, rewards: Reward[], theme: string, region: string}} Listed
 * @typedef {Listed & {place: number | null, shortDate: string, note: string}} Card
 *   `place` is on the time axis, from 0 to 1
 * @typedef {{crystals: number, hours: number, hour: number, punctual: boolean, breaks: boolean}} Take
 *
 * @typedef {object} Offer
 * @property {string} source a slot's number, "deck" or "ancestor"
 * @property {string} label
 * @property {Card | null} card
 * @property {Reward[]} extra
 * @property {number | null} left cards in the pile
 * @property {number} hours its price, before crystals
 * @property {string} rule what house rules say to that price
 * @property {Take[]} takes the legal ones
 *
 * @typedef {string | number} Space "" for none, "o", "crystal" or points
 * @typedef {{id: string, name: string, rows: Space[][]}} Itinerary a row is four columns and the bonus
 * @typedef {{cards: Card[], points: number}} Trek
 * @typedef {Record<"clock" | "crystals" | "points" | "punctual", number[]> & {day: number, ancestors: number,
 *   order: string[], display: string[], deck: string, treks: string[][][], plans: string[], unused: string[][],
 *   tokens: number[][], counters?: Record<string, number[]>}} Setup
 *
 * @typedef {import("../shell/types.js").View & {
 *   day: number, days: number, dayHours: number, trekPoints: number[],
 *   trekExtra: number, clock: number[], order: string[], crystals: number[], score: number[],
 *   tokens: number[][], offers: Offer[], itineraries: (Itinerary | null)[],
 *   planning: boolean, unused: (Itinerary | null)[][], names: Record<string, string>,
 *   axis: {year: number, place: number, label: string}[], tieBreak: {text: string} | null,
 *   setup?: Setup, choices?: {cards: Listed[], itineraries: [string, string][]},
 *   journeys: Trek[][], bySource: Record<string, number[]>}} View
 */
export {};
