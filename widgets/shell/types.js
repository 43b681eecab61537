/**
 * What Python sends and what a game's table is given.
 *
 * @typedef {{kind: string, text: string, facts: Record<string, any>}} Step
 * @typedef {{number: number, player: string, move: string, text: string}} Entry
 * @typedef {{game: string, over: boolean, winners: string[], turn: string,
 *   pending: {player?: string, options?: string[]}}} View
 * @typedef {{text: string, mark: any}} Fault
 * @typedef {{task: string, move_limit: number, moves_used: number, solved: boolean,
 *   failed: boolean, hints: string[]}} Puzzle
 * @typedef {{key: string, title: string, kind: "switch" | "number" | "list" | "words" | "text" | "lines" | "formula",
 *   value: string, changed: boolean, choices: [string, string][], meaning: string, source: string, sourceLabel: string}} Rule
 * @typedef {{key: string, title: string, meaning: string, entries: Record<string, string>}} RuleTable
 * @typedef {{key: string, title: string, on: boolean, formulas: string[], constants: {name: string, title: string, value: string}[]}} Shelved
 * @typedef {{name: string, label: string, value: string, choices?: [string, string][], range?: [number, number]}} Field
 * @typedef {{key: string, name: string, rows: {key: string, title: string, value: string}[]}} Made
 * @typedef {{key: string, parameter: string, title: string, lines: {lead: string, fields: Field[]}[], entries: Made[]}} Form
 * @typedef {{move: string, title: string, price: string[], legal: boolean, limit: number, left: number}} ExtraAction
 * @typedef {{forms?: Form[], rows?: Rule[], tables?: RuleTable[], shelf?: Shelved[], kept?: string[]}} Sheet
 *
 * @typedef {object} Frame
 * @property {number} revision changes with every new frame
 * @property {string} heading
 * @property {string} title
 * @property {string} language
 * @property {Record<string, string>} languages
 * @property {any} view
 * @property {string} status once the game is over
 * @property {string} [ending] which house rules ended it, or met a tie
 * @property {string} prompt the open question
 * @property {string} caption
 * @property {string[]} remarks
 * @property {Step[]} steps of the last move
 * @property {Entry[]} log the latest moves, oldest first
 * @property {number} played
 * @property {number} floor the moves that cannot be taken back
 * @property {number} length of the branch
 * @property {string} branch
 * @property {string[]} branches
 * @property {number[]} players the numbers that may play
 * @property {string[]} bots by seat, or ""
 * @property {Record<string, {title: string, meaning: string}>} botMenu by name
 * @property {string[]} botNames those on offer
 * @property {string} adviser the bot that gives hints unless another is chosen
 * @property {boolean} asksBots whether this page asks for the bots' moves
 * @property {string[]} names of the players by seat, or ""
 * @property {number[] | null} seats those of this page, unless it is the table's only screen
 * @property {string[]} may the types of request that this page may send
 * @property {number} since the revision that brought this position
 * @property {boolean} idle whether this page can make no move now
 * @property {boolean} canUndo
 * @property {boolean} paused
 * @property {{player: string, asked: boolean} | null} wish to undo, which waits for consent
 * @property {"" | "moving" | "waiting"} botTurn
 * @property {boolean} sharedScreen
 * @property {boolean} veiled whether the player on turn has yet to uncover their cards
 * @property {boolean} withheld whether the cards of the player on turn are secret in a saved game with this deal
 * @property {boolean} undoesNewGame
 * @property {boolean} tools
 * @property {Record<string, number[]>} counters of the house rules, by name and seat
 * @property {Record<string, string>} counterTitles by name
 * @property {{place: number | null, whole: boolean} | null} [review] the last one, while it holds: this position's place on its line, and whether that is this branch
 * @property {boolean} [replay]
 * @property {boolean} [kernel] whether a notebook's kernel is behind the board
 * @property {boolean} [saved] whether the game has been saved by itself
 * @property {{file: string, text: string}[]} [offers] of games to continue
 * @property {string | null} [notice] why the game cannot be saved
 * @property {boolean} [firstTime] whether the table should teach a turn
 * @property {Puzzle | null} [puzzle]
 * @property {{faults: Fault[], changes: number}} [sandbox]
 *
 * @typedef {{move: string, steps: Step[], view?: any, summary?: {text: string}[], refusal?: string, bot?: string, words?: string}} Foresight a hint has the last two
 * @typedef {{type: string, [key: string]: any}} Message a request, or a reply to one
 * @typedef {(request: Message, buffers?: ArrayBuffer[]) => void} Send
 *
 * @typedef {object} Model
 * @property {(name: "frame" | "words" | "sheet") => any} get
 * @property {(event: string, listener: (...message: any[]) => void) => void} on
 * @property {(event: string, listener: (...message: any[]) => void) => void} off
 * @property {(message: Message, callbacks?: undefined, buffers?: ArrayBuffer[]) => void} send
 * @property {{kernel?: {id: string, status: string} | null}} [widget_manager]
 *
 * @typedef {object} Shell
 * @property {HTMLElement} progress a place in the header for the round or day
 * @property {HTMLElement} above the table's parts above the message line
 * @property {HTMLElement} below and those below it
 * @property {Send} send
 * @property {(move: string) => void} play
 * @property {(move: string) => void} foresee ask what a move would do; "" to stop asking
 * @property {(text: string) => void} hint shown unless there is something more pressing
 * @property {(text: string) => void} announce for screen readers
 * @property {(content: (Node | string)[] | null, finished?: boolean) => void} coach a step of the first turn
 * @property {() => boolean} byTouch whether the present click comes from a finger
 *
 * @typedef {object} Table
 * @property {(frame: Frame, animate: boolean) => void} draw
 * @property {(option: string) => (Node | string)[]} label an answer's button
 * @property {(foresight: Foresight | null) => void} foresee show what a move would do
 * @property {(steps: Step[]) => void} [explain] light up what an explanation is about
 * @property {(foresight: Foresight) => string[]} [summary] what a move would do, in short lines
 * @property {(move: string) => void} [adopt] pick up what a hinted move needs
 * @property {() => string} [whyText] what can be clicked to learn why
 * @property {() => void} cancel put down what was picked up
 *
 * @typedef {(shell: Shell) => Table} Mount
 *
 * @typedef {object} Panel
 * @property {HTMLElement} element
 * @property {(frame: Frame) => string} label of its tab, or "" if it is not offered
 * @property {(frame: Frame) => void} draw
 * @property {boolean} [inSandbox] whether it is offered there too
 * @property {(reply: Message, data?: DataView) => boolean | "quietly"} [receive] true to come to the front, "quietly" only to be drawn again
 */
export {};
