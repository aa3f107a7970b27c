// Follows a log's public events to know each roll's key and epoch: "Epochs" and "Free keys" in docs/log-format.md.

import { hashOf } from "./log.js";

/** @import { Event } from "./log.js" */
/** @typedef {{ seq: number, commitment: string, mix: string }} Epoch */
/** @typedef {number[]} Place A round and a phase and, in a series of free keys, a count. */
/** @typedef {readonly { through: Place, epoch: Epoch }[]} Bindings */

const PHASES = ""; // the series under which the phases' own bindings are kept
const NOWHERE = [0, 0, 0];

/** @type {(one: Place, other: Place) => number} */
const compare = (one, other) => one.map((part, index) => part - other[index]).find(Boolean) ?? 0;

/** @type {(bindings: Bindings, place: Place) => number} */
const firstReaching = (bindings, place) => bindings.findLastIndex(({ through }) => compare(through, place) < 0) + 1;

/**
 * The bindings with one more, unless they reach as far already.
 * @param {Bindings} bindings
 * @param {Bindings[0]} added
 */
function extended(bindings, added) {
  const last = bindings.at(-1);
  if (last && compare(added.through, last.through) <= 0) return bindings;
  return [...(last?.epoch === added.epoch ? bindings.slice(0, -1) : bindings), added];
}

/**
 * The bindings, reaching no further than `place`.
 * @param {Bindings} bindings
 * @param {Place} place
 */
function cutBack(bindings, place) {
  const index = firstReaching(bindings, place);
  return index < bindings.length
    ? [...bindings.slice(0, index), { through: place, epoch: bindings[index].epoch }]
    : bindings;
}

/**
 * What is known of a phase as it begins.
 * @param {string[]} declarers
 */
const newPhase = (declarers = []) => ({
  locked: false,
  declarers: new Set(declarers),
  /** @type {Set<string>} The keys that the table is asked to roll. */
  asked: new Set(),
  /** @type {Map<string, number>} The seq at which each key was rolled. */
  rolled: new Map(),
});

/** @type {(roll: Event) => boolean} */
export const isFree = (roll) => roll.type === "free_rolled" || roll.key.includes("/#");

/**
 * A free key's series, and its place in it.
 * @param {string} key
 * @returns {[string, Place]}
 */
function split(key) {
  const [round, phase, ...rest] = key.split("/");
  const count = rest.pop();
  return [rest.join("/"), [round, phase, count].map(Number)];
}

/** Where the dice stand after the events so far. */
export class DiceState {
  /** What an undo takes back. `places` has the last place of each series. */
  play = { round: 0, phase: 0, places: /** @type {Map<string, Place>} */ (new Map()), ...newPhase() };
  /** @type {Epoch} */
  epoch = { seq: 0, commitment: "", mix: "" };
  /** @type {Map<number, Epoch>} By the seq at which each began. */
  epochs = new Map();
  /** @type {Event[]} The undos that have not been redone. */
  undos = [];
  #committed = 0;
  /** @type {Map<string, Bindings>} By series. */
  #bindings = new Map();
  /** @type {Map<number, { play: DiceState["play"], bindings: Map<string, Bindings>, committed: number }>} */
  #kept = new Map();

  /**
   * Remember the present state, to which an undo or a redo will go back.
   * @param {number} seq
   */
  keep(seq) {
    this.#kept.set(seq, {
      play: structuredClone(this.play),
      bindings: new Map(this.#bindings),
      committed: this.#committed,
    });
  }

  /** @param {number} seq */
  hasKept(seq) {
    return this.#kept.has(seq);
  }

  /**
   * The undo that has voided an event, if one has.
   * @param {number} seq
   */
  voiding(seq) {
    return this.undos.find((undo) => undo.to < seq && seq < undo.seq);
  }

  /** @param {string} series */
  nextFreeKey(series) {
    const { round, phase, places } = this.play;
    const last = places.get(series) ?? NOWHERE;
    return `${round}/${phase}/${series}/${compare([round, phase], last) === 0 ? last[2] + 1 : 1}`;
  }

  /**
   * Whether a key is of this series, and comes before its next.
   * @param {string} key
   * @param {string} series
   */
  isPast(key, series) {
    const [own, place] = split(key);
    return own === series && compare(place, split(this.nextFreeKey(series))[1]) < 0;
  }

  /**
   * The epoch that a roll made now must use.
   * @param {Event} roll
   */
  epochFor(roll) {
    const [series, place] = isFree(roll) ? split(roll.key) : [PHASES, [this.play.round, this.play.phase]];
    const bindings = this.#bindings.get(series) ?? [];
    return bindings[firstReaching(bindings, place)]?.epoch ?? this.epoch;
  }

  /** @param {Event} event */
  follow(event) {
    const { play } = this;
    switch (event.type) {
      case "seed_committed":
        this.#committed = event.seq;
        this.#bindings.clear();
        return this.#begin({ seq: event.seq, commitment: event.commitment, mix: "" });
      case "entropy_added":
        return this.#mixIn(event.seq, `entropy/${event.entropy}`);
      case "round_began":
        return void Object.assign(play, newPhase(), { round: event.number, phase: 0 });
      case "phase_began":
        return void Object.assign(play, newPhase(event.declarers), { phase: event.number });
      case "decided":
        return void Object.assign(play, newPhase());
      case "hid":
        return void play.declarers.delete(event.combatant);
      case "locked":
        play.locked = true;
        return this.#bind(PHASES, [play.round, play.phase]);
      case "roll_asked":
        return void play.asked.add(event.key);
      case "rolled":
      case "free_rolled":
        return this.#roll(event);
      case "undone":
        return this.#undo(event);
      case "redone":
        return this.#redo(event);
    }
  }

  /** @param {Epoch} epoch */
  #begin(epoch) {
    this.epoch = epoch;
    this.epochs.set(epoch.seq, epoch);
  }

  /** @param {number} seq @param {string} text */
  #mixIn(seq, text) {
    this.#begin({ ...this.epoch, seq, mix: hashOf(`${this.epoch.mix}/${text}`) });
  }

  /** @param {string} series @param {Place} place */
  #bind(series, place) {
    this.#bindings.set(series, extended(this.#bindings.get(series) ?? [], { through: place, epoch: this.epoch }));
  }

  /** @param {string} series @param {Place} place */
  #reach(series, place) {
    if (compare(place, this.play.places.get(series) ?? NOWHERE) > 0) this.play.places.set(series, place);
  }

  /** @param {Event} roll */
  #roll(roll) {
    this.play.asked.delete(roll.key);
    if (isFree(roll)) {
      this.#reach(...split(roll.key));
      this.#bind(...split(roll.key));
    } else this.play.rolled.set(roll.key, roll.seq);
  }

  /** @param {number} seq */
  #goBack(seq) {
    const kept = this.#kept.get(seq);
    if (!kept) throw new RangeError(`No state was kept at ${seq}.`);
    this.play = structuredClone(kept.play);
    return kept;
  }

  /** @param {Event} undo */
  #undo(undo) {
    this.#goBack(undo.to);
    this.undos.push(undo);
    if (undo.dice !== "fresh") return;
    const { round, phase, places } = this.play;
    for (const [series, bindings] of this.#bindings) {
      this.#bindings.set(
        series,
        cutBack(bindings, series === PHASES ? [round, phase - 1] : (places.get(series) ?? NOWHERE)),
      );
    }
    this.#mixIn(undo.seq, `undo/${undo.seq}`);
  }

  /** @param {Event} redo */
  #redo(redo) {
    const [{ places }, since] = [this.play, this.#bindings];
    const kept = this.#goBack(redo.undo - 1);
    this.undos = this.undos.filter((undo) => undo.seq < redo.undo);
    for (const [series, place] of places) this.#reach(series, place);
    if (kept.committed !== this.#committed) return; // nothing goes back to an earlier seed
    this.#bindings = new Map(kept.bindings);
    for (const [series, bindings] of since) {
      if (series !== PHASES) this.#bindings.set(series, bindings.reduce(extended, kept.bindings.get(series) ?? []));
    }
  }
}
