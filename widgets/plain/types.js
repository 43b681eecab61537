/**
 * The view of a game that has no table of its own. Each part's values are under the part's name.
 *
 * @typedef {{name: string, title: string, words: string | null, limits: [number, number], secret: boolean, isCards: boolean}} Part
 * @typedef {{axes: string[], parts: Part[]}} Group parts with the same axes
 * @typedef {{title: string, help: string, axes: string[], moves: string[]}} Verb its moves run through its axes, the last fastest
 * @typedef {{name: string, tint: number, costs: [string, number][], kind: string, numbers: [string, number][], text: string}} Face
 * @typedef {{name: string, title: string, axis: string, seat: number | null, size: number | null, cards: number[][] | null,
 *   stacked: boolean, verbs: number[]}} Pile its cards are [card, copies]; it has no size if it is an ordinary part
 * @typedef {{faces: Record<string, Face[]>, piles: Pile[], chosen: boolean[], labels: Record<string, string[]>, table: Group[], seats: Group[], verbs: Verb[], skip: string,
 *   legal: string[], scores: string[], sources: Record<string, number[]>}} Plain
 * @typedef {import("../shell/types.js").View & {round: number, score: number[], plain: Plain} & Record<string, any>} View
 *
 * @typedef {object} Scene what the pieces need in order to be drawn
 * @property {View} view
 * @property {(part: Part, place: number[], name: string) => Node} value an entry, or in the sandbox its field
 * @property {(part: Part, place: number[]) => any} at an entry's value
 * @property {(move: string, look: Record<string, string>, ...content: (Node | string)[]) => HTMLElement} control the button that makes a move
 * @property {(pile: Pile) => boolean} isInReach whether the mover chooses from it
 * @property {(part: string, place: number[], value: unknown) => void} set changes an entry in the sandbox
 * @property {Set<string>} offered the moves that have a control so far
 * @property {boolean} editing
 */
export {};
