// The maneuver picker: a chip for each legal type, and the controls of those that are chosen.

import { button, fill, h, hint } from "../ui/dom.js";
import { title } from "../ui/words.js";
import { inputsOf } from "./inputs.js";

/** @import { Table } from "../table.js" */
/** @import { Legal, Maneuver } from "../types.js" */
/** @import { Draft } from "./draft.js" */

/**
 * `changed` hears of every change to the draft; call `draw` after changing it from outside.
 *
 * @param {Table} table
 * @param {Draft} draft
 * @param {() => void} [changed]
 */
export function picker(table, draft, changed = () => {}) {
  const element = h("div", { class: "stack", oninput: changed });

  /** @param {() => void} change */
  const then = (change) => () => {
    change();
    draw();
  };

  /**
   * @param {Legal} legal
   * @param {number} index
   */
  function chip(legal, index) {
    const chosen = draft.takes(legal);
    return button(
      title(legal.label ?? legal.type),
      then(() => draft.toggle(legal)),
      {
        class: ["chip", !chosen && !draft.fits(legal) && "replaces"],
        "aria-pressed": chosen,
        tabindex: index > 0 && -1,
        title: table.rule(legal.rule)?.text,
      },
    );
  }

  /**
   * @param {Maneuver} maneuver
   * @param {number} index
   */
  function entry(maneuver, index) {
    const legal = draft.legal(maneuver);
    if (!legal) return null;
    const name = title(legal.label ?? legal.type);
    /** @type {(sign: string, label: string, change: () => void) => HTMLElement} */
    const tool = (sign, label, change) =>
      button(sign, then(change), { class: "quiet", "aria-label": label, title: label });
    const tools = [
      draft.fits(legal) && tool("+", `${name} once more`, () => draft.add(legal)),
      index > 0 && tool("↑", `${name} earlier`, () => draft.moveUp(index)),
      tool("×", `Remove ${name}`, () => draft.remove(maneuver)),
    ];
    const rule = table.rule(legal.rule);
    return h(
      "li",
      { class: "entry" },
      h(
        "div",
        { class: "spread" },
        h("span", { title: rule?.text }, h("strong", {}, name), " ", h("small", {}, legal.rule)),
        h("div", {}, tools),
      ),
      ...inputsOf(maneuver, legal, table.nameOf, table.weaponNames(draft.prompt.combatant)),
    );
  }

  function draw() {
    const { legal } = draft.prompt;
    const groups = [...new Set(legal.map(({ role }) => role))].map((role) =>
      h(
        "div",
        { class: "chips", role: "toolbar", "aria-label": title(role), onkeydown: stepBetweenChips },
        h("span", { class: "eyebrow" }, role),
        h("div", {}, legal.filter((it) => it.role === role).map(chip)),
      ),
    );
    const entries = h("ol", { class: "stack" }, draft.maneuvers.map(entry));
    fill(element, groups.length ? groups : hint("No maneuver is open."), entries);
    changed();
  }

  draw();
  return { element, draw };
}

/**
 * A row of chips is one stop for Tab, and the arrow keys move along it.
 *
 * @param {KeyboardEvent} event
 */
function stepBetweenChips(event) {
  const chip = /** @type {Element} */ (event.target);
  const next = { ArrowLeft: chip.previousElementSibling, ArrowRight: chip.nextElementSibling }[event.key];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}
