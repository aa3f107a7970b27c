// The controls that describe a fighter who is about to join.

import { playedBy } from "../play/fighter.js";
import { sidesOf } from "../table.js";
import { fill, h } from "../ui/dom.js";
import { ask, checkbox, fields, fold, select, text, tick } from "../ui/forms.js";
import { sheetEditor } from "./sheet.js";

/** @import { Table } from "../table.js" */
/** @import { Ruleset } from "../types.js" */

const NO_PRESET = { name: "", summary: "", sheet: {} };

/**
 * @param {Ruleset} ruleset
 * @param {{ side: string, preset?: string }} start
 */
export function entrant(ruleset, start) {
  const { fighters } = ruleset.presets;
  const hasPresets = Object.keys(fighters).length > 0;
  const preset = select(
    Object.entries(fighters).map(([id, { name }]) => [id, name]),
    start.preset,
  );
  const [name, side, bot] = [text({ required: !hasPresets }), text({ value: start.side, required: true }), playedBy()];
  const [hidden, dormant] = [checkbox(), checkbox()];
  const [summary, sheetHolder] = [h("small"), h("div")];
  /** @type {ReturnType<typeof sheetEditor>} */
  let sheet;

  function takePreset() {
    const chosen = fighters[preset.value] ?? NO_PRESET;
    sheet = sheetEditor(ruleset, chosen.sheet);
    name.placeholder = chosen.name;
    fill(summary, chosen.summary);
    fill(sheetHolder, sheet.element);
  }

  preset.oninput = takePreset;
  takePreset();
  const secrecy = h(
    "div",
    { class: "ticks" },
    tick("Hidden until acting", hidden),
    tick("Dormant until woken", dormant),
  );
  return {
    element: h(
      "div",
      { class: "stack" },
      fields({ Name: name, ...(hasPresets && { Preset: preset }), Side: side, "Played by": bot }),
      summary,
      hasPresets ? fold("Sheet and secrecy", secrecy, sheetHolder) : [sheetHolder, secrecy],
    ),
    read: () => ({
      name: name.value.trim() || undefined,
      side: side.value.trim(),
      preset: preset.value || undefined,
      sheet: sheet.changes(),
      bot: bot.value || undefined,
      hidden: hidden.checked,
      dormant: dormant.checked,
    }),
  };
}

/** @param {Table} table */
export function addFighter(table) {
  const { element, read } = entrant(table.ruleset, { side: sidesOf(table.state.combatants).at(-1) ?? "Foes" });
  ask("Add a fighter", "Add", () => table.combat.command("combatants", read()), element);
}
