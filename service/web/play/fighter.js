// One fighter up close: his sheet, and the game master's corrections.

import { sheetEditor } from "../setup/sheet.js";
import { button, h, hint } from "../ui/dom.js";
import { ask, checkbox, dialog, field, fields, fold, number, select, text, tick, ticks } from "../ui/forms.js";
import { reporting } from "../ui/notices.js";
import { plain, title } from "../ui/words.js";
import { healthBar, traits } from "./roster.js";

/** @import { Table } from "../table.js" */
/** @import { Fighter } from "../types.js" */

/** @param {string | null} [policy] */
export const playedBy = (policy) =>
  select(
    [
      ["", "A person"],
      ["sensible", "A sensible bot"],
      ["random", "A random bot"],
    ],
    policy,
  );

/**
 * @param {Table} table
 * @param {Fighter} fighter
 */
export function openFighter(table, fighter) {
  /** @type {(label: string, next: () => unknown) => HTMLElement} */
  const onward = (label, next) =>
    button(
      label,
      reporting(() => {
        shown.close();
        return next();
      }),
    );
  const [bot, reason] = fighter.bot ? [null, "Taken back from the bot."] : ["sensible", "Handed to a bot."];
  const hand = () => table.combat.command("corrections", { combatant: fighter.id, bot, reason });
  const tools = [
    onward("Correct", () => askToCorrect(table, fighter)),
    onward(fighter.bot ? "Take back from the bot" : "Hand to a bot", hand),
    onward("Remove", () => askToRemove(table, fighter)),
  ];
  const sheet = fighter.sheet ? sheetFacts(fighter.sheet) : hint("Only this fighter's own side sees the sheet.");
  const body = h(
    "div",
    { class: "stack" },
    healthBar(fighter),
    h("ul", { class: "traits" }, traits(table, fighter)),
    table.rules && h("div", { class: "actions" }, tools),
    sheet,
  );
  const shown = dialog(table.nameOf(fighter.id), body);
}

/** @param {object} sheet */
function sheetFacts(sheet) {
  const rows = Object.entries(sheet)
    .filter(([, value]) => value !== false && plain(value) !== "none")
    .flatMap(([name, value]) => [
      h("dt", {}, title(name)),
      h("dd", {}, Array.isArray(value) ? value.map(item) : plain(value)),
    ]);
  return h("dl", { class: "facts" }, rows);
}

/**
 * A weapon, a spell or the like: its name or id, and those of its figures that say something.
 *
 * @param {any} value
 */
function item(value) {
  if (!value?.id) return h("p", {}, plain(value));
  const { id, name, ...rest } = value;
  const figures = Object.entries(rest).filter(([, part]) => part && plain(part) !== "none");
  return h("p", {}, name ?? plain(id), " ", h("small", {}, plain(Object.fromEntries(figures))));
}

/**
 * The controls of a correction. `read` gives only what was changed.
 *
 * @param {Table} table
 * @param {Fighter} fighter
 */
export function correction(table, fighter) {
  const [damage, heal] = [number({ min: 0 }), number({ min: 0 })];
  const modifier = number({ value: fighter.modifier });
  const conditions = ticks(
    "Conditions",
    table.ruleset.conditions.map((it) => [it, title(it)]),
    fighter.conditions,
  );
  const [name, side] = [text({ value: fighter.name, required: true }), text({ value: fighter.side, required: true })];
  const [bot, dice] = [playedBy(fighter.bot), select(["server", "table"], fighter.dice)];
  const [hidden, dormant, rest] = [checkbox(fighter.hidden), checkbox(fighter.dormant), checkbox()];
  const [x, y] = [fighter.position?.x, fighter.position?.y].map((value) => number({ value, step: "any" }));
  const sheet = sheetEditor(table.ruleset, fighter.sheet ?? {});
  const had = fighter.conditions.filter((it) => table.ruleset.conditions.includes(it));
  const all = () => ({
    damage: Number(damage.value),
    heal: Number(heal.value),
    modifier: Number(modifier.value),
    add_conditions: conditions.read().filter((it) => !had.includes(it)),
    remove_conditions: had.filter((it) => !conditions.read().includes(it)),
    name: name.value,
    side: side.value,
    bot: bot.value || null,
    dice: dice.value,
    hidden: hidden.checked,
    dormant: dormant.checked,
    rest: rest.checked,
    position: x.value && y.value ? { x: x.valueAsNumber, y: y.valueAsNumber } : null,
    sheet: sheet.changes(),
  });
  /** @type {Record<string, unknown>} */
  const before = all();
  return {
    element: h(
      "div",
      { class: "stack" },
      fields({ Damage: damage, Heal: heal, "Modifier to next check": modifier }),
      fold("Conditions", conditions.element, tick("Rested: bruises are gone", rest)),
      fold(
        "Part in the fight",
        fields({ Name: name, Side: side }),
        fields({ "Played by": bot, Dice: dice }),
        fields({ "x, in metres": x, "y, in metres": y }),
        h("div", { class: "ticks" }, tick("Hidden", hidden), tick("Dormant", dormant)),
      ),
      fold("Sheet", sheet.element),
    ),
    read() {
      const changed = Object.entries(all()).filter(
        ([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key]),
      );
      return { combatant: fighter.id, ...Object.fromEntries(changed) };
    },
  };
}

/**
 * @param {Table} table
 * @param {Fighter} fighter
 */
function askToCorrect(table, fighter) {
  const { element, read } = correction(table, fighter);
  const reason = text({ required: true, maxlength: 2000 });
  const send = () => table.combat.command("corrections", { ...read(), reason: reason.value });
  ask(`Correct ${table.nameOf(fighter.id)}`, "Correct", send, element, field("Reason", reason, "Players see it."));
}

/**
 * @param {Table} table
 * @param {Fighter} fighter
 */
function askToRemove(table, { id }) {
  const send = () => table.combat.command(`combatants/${encodeURIComponent(id)}`, undefined, { method: "DELETE" });
  ask(`Remove ${table.nameOf(id)}`, "Remove", send, hint("The fighter leaves the fight. An undo takes this back."));
}
