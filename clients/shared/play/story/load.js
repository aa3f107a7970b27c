// The latest stretch of a log as sentences, kept up with the state and extended backwards on request.

import { reconnections } from "../../model/connection.js";
import { useLoad } from "../../ui/load.js";
import { useMemo, useState } from "../../vendor/preact.js";

/** @import { Campaign, Combat } from "../../../clashlog.js" */
/** @import { Load } from "../../ui/load.js" */
/** @import { Venue } from "../rolls/venue.js" */

/**
 * @typedef {{ seq: number, type: string, round: number, phase: number, sentence: string, voided?: boolean,
 *   [field: string]: any }} Told
 */
/** @typedef {{ events: Told[], isWhole: boolean, seq: number }} Stretch `isWhole` if it goes back to the log's start */
/** @typedef {Load<Stretch> & { isBehind: boolean, reachBack: () => void }} Story */

/** The first stretch is long enough for a few phases of a duel, and for a whole one of a battle. */
const FIRST_EVENTS = 300;
const EVENTS_PER_FIGHTER = 20;

/**
 * @param {Venue} venue
 * @returns {Story}
 */
export function useStory({ table, log, fighters }) {
  const { seq, seats, viewer } = table.state;
  const [start, setStart] = useState(Math.max(0, seq - Math.max(FIRST_EVENTS, EVENTS_PER_FIGHTER * fighters.length)));
  // A seat with other fighters sees another past, and after a lost connection the log itself may be another.
  const sight = JSON.stringify(seats.find(({ id }) => id === viewer));
  const held = useMemo(() => new HeldEvents(log), [log, sight, reconnections.value]);
  const load = useLoad((signal) => held.between(Math.min(start, seq), seq, signal), [log], `${start}/${seq}/${sight}`);
  return {
    ...load,
    isBehind: Boolean(load.data && load.data.seq < seq),
    reachBack: () => setStart(Math.max(0, start - Math.max(FIRST_EVENTS, seq - start))),
  };
}

/** The events that have been fetched, so that only new ones need be. */
class HeldEvents {
  #log;
  /** @type {{ after: number, last: number, events: Told[] } | null} */
  #held = null;

  /** @param {Combat | Campaign} log */
  constructor(log) {
    this.#log = log;
  }

  /** @type {(after: number, last: number, signal: AbortSignal) => Promise<Stretch>} */
  async between(after, last, signal) {
    const held = this.#held;
    let events;
    if (held && held.last <= last) {
      const [older, newer] = await Promise.all([
        this.#fetch(after, held.after, signal),
        this.#fetch(held.last, last, signal),
      ]);
      // An undo or a redo changes which of the earlier events stand.
      if (!newer.some(({ type }) => type === "undone" || type === "redone"))
        events = [...older, ...held.events, ...newer];
    }
    events ??= await this.#fetch(after, last, signal);
    this.#held = { after, last, events };
    return { events, isWhole: after === 0, seq: last };
  }

  /** @type {(after: number, last: number, signal: AbortSignal) => Promise<Told[]>} */
  async #fetch(after, last, signal) {
    /** @type {Told[]} */
    const events = [];
    for (let next = after; next !== null && next < last;) {
      const query = { told: true, after: next, limit: Math.min(1000, last - next) };
      const page = await this.#log.request("GET", "events", { query, signal });
      events.push(...page.items.filter((/** @type {Told} */ { seq, sentence }) => sentence && seq <= last));
      next = page.next;
    }
    return events;
  }
}
