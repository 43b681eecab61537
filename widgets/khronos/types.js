/**
 * The view that Python makes of a position. Cells are [x, y], counted from 0.
 *
 * @typedef {"might" | "faith" | "reason"} EraName
 * @typedef {"military" | "religious" | "civil"} Kind
 * @typedef {[number, number]} Cell
 * @typedef {{tile: string, kind: Kind, side: number, x: number, y: number}} Placed
 * @typedef {Placed & {ruin: boolean, printed: boolean, cubes: number[], room: number, label: string}} Building
 * @typedef {{cells: Cell[], controllers: number[], worth: number}} Domain
 * @typedef {{name: EraName, label: string, towards: string, cardsLeft: number, buildings: Building[], domains: Domain[]}} Era
 * @typedef {{least: number, most: number, note: string}} Price `note` names the house rules that change it
 * @typedef {{origin: EraName, era: EraName, legal: boolean, price: Price}} Journey
 * @typedef {{text: string, era?: EraName, unsure?: Building[]}} Line of a preview
 * @typedef {{pawns: EraName[][], first?: string, counters?: Record<string, number[]>}} Setup
 * @typedef {{name: string, label: string, price: Price, kind: Kind, side: number, value: number, stock: number}} Tile
 * @typedef {{verb: string, label: string, help: string, era: EraName | null, picture: [string, Kind, boolean] | null, fee: Price | null}} Action
 * @typedef {{verb: string, era: EraName, tile: string, rows: number[]}} Sites a bit per column
 * @typedef {{verb: string, era: EraName, tile: Placed | null, cells: Cell[]}} Question
 *
 * @typedef {import("../shell/types.js").View & {
 *   map: string[], columns: string[], round: number, rounds: number, incomeRounds: number[],
 *   coins: number[], income: number[], supply: number[], hands: (Kind | "hidden")[][], pawns: EraName[][],
 *   surcharges: {forest: number, mountain: number}, exchange: Price, actions: Action[], journeys: Journey[],
 *   kinds: Kind[], cardNames: Record<Kind, string>, keepCards: boolean, mayExchange: boolean,
 *   maySwap: boolean, open_cards?: Kind[], setup?: Setup,
 *   eras: Era[], tiles: Tile[], sites: Sites[], question: Question | null}} View
 */
export {};
