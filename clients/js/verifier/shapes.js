// The fields that the checks read, by type of event. JavaScript would take "6" for 6 without a word.

/** @typedef {(value: any) => boolean} Test */

/** @type {Test} */
const text = (value) => typeof value === "string";
/** @type {Test} */
const whole = Number.isSafeInteger;
/** @type {(test: Test) => Test} */
const optional = (test) => (value) => value === undefined || value === null || test(value);
/** @type {(test: Test) => Test} */
const listOf = (test) => (value) => Array.isArray(value) && value.every(test);
/** @type {(...values: unknown[]) => Test} */
const oneOf =
  (...values) =>
  (value) =>
    values.includes(value);
/** @type {(fields: Record<string, Test>) => Test} */
const object = (fields) => (value) =>
  Boolean(value) && Object.entries(fields).every(([name, test]) => test(value[name]));

const ROLL = {
  seq: whole,
  key: text,
  dice: listOf(whole),
  faces: listOf(whole),
  source: oneOf("server", "table", "carried"),
  combatant: optional(text),
  actor: optional(text),
  against: optional(text),
  audience: optional(listOf(text)),
  epoch: optional(whole),
  origin: optional(whole),
  expression: optional(text),
  modifiers: optional(listOf(object({ value: whole }))),
};
const freeRoll = object({
  ...ROLL,
  expression: text,
  purpose: oneOf(undefined, "free", "needs"),
  secret: optional(oneOf("own", "gm")),
  needs: optional(whole),
  succeeds: oneOf(undefined, "at_least", "at_most"),
});

const SHAPES = new Map(
  Object.entries({
    opened: object({ id: text, ruleset: text }),
    forked: object({ id: text, origin: object({ combat: text, seq: whole, receipt: text }) }),
    seed_committed: object({ commitment: text }),
    seed_revealed: object({ seed: text }),
    entropy_added: object({ entropy: text }),
    undone: object({ to: whole, dice: oneOf("keep", "fresh"), reason: text }),
    redone: object({ undo: whole }),
    corrected: object({ combatant: optional(text), reason: text }),
    round_began: object({ number: whole }),
    phase_began: object({ number: whole, declarers: listOf(text) }),
    roll_asked: object({ key: text }),
    rolled: object({ ...ROLL, combatant: text, purpose: text, secret: oneOf(undefined, true, false) }),
    free_rolled: freeRoll,
    roll_revealed: object({ roll: whole, event: freeRoll }),
  }),
);

/** @type {(event: import("./log.js").Event) => boolean} */
export const isWellFormed = (event) => text(event.type) && (SHAPES.get(event.type)?.(event) ?? true);
