// The shapes of the server's answers. Only the type checker reads this file.

/**
 * @typedef {object} Overview Its ticks, tick_s, overruns, cpu_s, bytes and counts are totals since the server started.
 * @property {string} game
 * @property {string} version
 * @property {number} time_s
 * @property {boolean} draining
 * @property {number} players
 * @property {number} connections
 * @property {number} rooms
 * @property {number} save_lag_s
 * @property {number} ticks
 * @property {number} tick_s
 * @property {number} overruns
 * @property {number} cpu_s
 * @property {number} bytes_in
 * @property {number} bytes_out
 * @property {number[]} tick_bounds_ms
 * @property {number[]} tick_counts One longer than the bounds; the last counts what is above them all.
 * @property {PacketTraffic[]} packets
 */

/**
 * @typedef {object} PacketTraffic
 * @property {number} id
 * @property {string} name
 * @property {number} packets_in
 * @property {number} packets_out
 * @property {number} bytes_in
 * @property {number} bytes_out
 */

/** @typedef {{epoch: number, host: string, port: number, state: string, load: number, rooms: number}} ClusterServer */

/**
 * @typedef {object} Player
 * @property {string} id Digits, since it has 64 bits.
 * @property {string} name
 * @property {boolean} guest
 * @property {string | null} room
 * @property {string | null} room_type
 * @property {string | null} address Null while the player is dropped and may resume.
 */

/**
 * @typedef {object} Room
 * @property {string} id
 * @property {string} type
 * @property {Record<string, string>} options
 * @property {number} players
 * @property {number} capacity
 * @property {boolean} private
 * @property {boolean} locked
 * @property {number} tick_ms
 * @property {number} tick_period_ms
 */

/**
 * @typedef {["circle", x: number, y: number, radius: number]
 *     | ["box", x: number, y: number, width: number, height: number, degrees: number]
 *     | ["polygon", points: number[]]
 *     | ["line", points: number[]]} Shape
 */

/**
 * @typedef {[id: string, name: string, kind: string, x: number, y: number, degrees: number, flags: number]} ThingRow
 */
/** @typedef {{walls: Shape[], mesh: number[][]}} Scenery */

/**
 * @typedef {object} Picture One tick of a room or of a replay.
 * @property {number} tick
 * @property {number} tick_period_ms
 * @property {string} scenery_key
 * @property {Scenery | null} scenery Null when the request named the current key.
 * @property {ThingRow[]} things
 * @property {number} omitted
 * @property {[thing: number, isTrigger: number, shape: Shape][]} colliders
 * @property {[thing: number, points: number[]][]} paths
 * @property {{id: string, name: string, thing: string | null}[]} players
 * @property {{x: number, y: number, radius: number, things: number[]} | null} view
 * @property {ReplayState | null} replay
 */

/**
 * @typedef {object} ReplayState
 * @property {string} room
 * @property {number} first_tick
 * @property {number} last_tick
 * @property {boolean} compared
 * @property {number | null} differs_at
 * @property {string} difference
 */

/**
 * @typedef {object} ThingDetails
 * @property {string} id
 * @property {string} name
 * @property {string} tag
 * @property {boolean} active
 * @property {string | null} parent
 * @property {string[]} children
 * @property {{name: string, kind: "component" | "script", enabled: boolean, values: unknown}[]} components
 */

/**
 * @typedef {object} Profile
 * @property {number} tick_period_ms
 * @property {{tick: number, ms: number, phases: Record<string, number>}[]} ticks
 * @property {string[]} phases
 * @property {ProfileRow[]} rows
 * @property {{name: string, bytes_per_second: number}[]} components
 * @property {{tick: number, ms: number, text: string}[]} overruns
 */

/** @typedef {{phase: string, kind: string, name: string, calls: number, mean_ms: number, max_ms: number}} ProfileRow */
/** @typedef {{name: string, bytes: number, modified_s: number}} ReplayFile */

/**
 * @typedef {object} Catalog What a client of this game can join and send.
 * @property {{name: string, options: Record<string, string>}[]} room_types
 * @property {{name: string, id: number, type: string}[]} packets
 * @property {{name: string, request: string, reply: string}[]} calls
 * @property {Record<string, Field[]>} messages
 */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {"int" | "uint" | "float" | "bool" | "string" | "bytes" | "enum" | "message"} type
 * @property {boolean} repeated
 * @property {string} [message]
 * @property {string[]} [values] The names of an enum.
 * @property {string} [key] The type of a map's key. The other members then describe the map's value.
 * @property {string} [oneof]
 */

/** @typedef {{n: number, kind: string, name: string, text: string}} PlayerEvent */
/** @typedef {{move_x: number, move_y: number, aim: number, buttons: number}} Controls */

/**
 * @typedef {object} TestPlayerStatus
 * @property {"connecting" | "connected" | "gone"} state
 * @property {string} id
 * @property {string} name
 * @property {string | null} room
 * @property {PlayerEvent[]} events
 */

/**
 * @typedef {object} Context What a screen is given.
 * @property {import("./api.js").Api} api
 * @property {import("./vitals.js").Vitals} vitals
 * @property {import("./testPlayer.js").TestPlayer} testPlayer
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborted when the user leaves the screen.
 */

export {};
