// The controls of one maneuver: its target, its weapon, and whatever fields the prompt says it takes.

import { h } from "../ui/dom.js";
import { checkbox, field, number, select, text, tick, ticks } from "../ui/forms.js";
import { title } from "../ui/words.js";
import { fixedIn, setValue, valueAt } from "./draft.js";

/** @import { Input, Legal, Maneuver } from "../types.js" */

/**
 * The controls write straight into `maneuver`.
 *
 * @param {Maneuver} maneuver
 * @param {Legal} legal
 * @param {(id: string) => string} nameOf
 * @param {(id: string) => string | undefined} weaponName
 */
export function inputsOf(maneuver, legal, nameOf, weaponName) {
  const { targets = [], weapons = [] } = legal;
  const fields = (legal.fields ?? []).filter((input) => !fixedIn(legal).includes(input));
  /**
   * @param {Input} input
   * @param {(choice: string) => string} [label]
   */
  const control = (input, label = input.name === "targets" ? nameOf : title) =>
    CONTROLS[input.kind](title(input.name.split(".").at(-1) ?? ""), input, {
      value: valueAt(maneuver, input.name),
      set: (value) => setValue(maneuver, input.name, value),
      label,
    });
  const upFront = (/** @type {Input} */ input) =>
    input.required || input.kind === "position" || valueAt(maneuver, input.name) !== undefined;
  const tucked = fields.filter((input) => !upFront(input));
  return [
    h(
      "div",
      { class: "fields" },
      targets.length > 0 &&
        control({ name: "target", kind: "choice", choices: targets, required: legal.target_required }, nameOf),
      weapons.length > (maneuver.weapon ? 1 : 0) &&
        control({ name: "weapon", kind: "choice", choices: weapons }, (id) => weaponName(id) ?? title(id)),
      fields.filter(upFront).map((input) => control(input)),
    ),
    tucked.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, "Details and situation"),
        h(
          "div",
          { class: "fields" },
          tucked.map((input) => control(input)),
        ),
      ),
  ];
}

/** @typedef {{ value: any, set: (value: unknown) => void, label: (choice: string) => string }} Binding */

/** @type {Record<Input["kind"], (name: string, input: Input, binding: Binding) => HTMLElement>} */
const CONTROLS = {
  flag(name, _, { value, set }) {
    const box = checkbox(Boolean(value), { oninput: () => set(box.checked || undefined) });
    return tick(name, box);
  },

  number(name, { required, most }, { value, set }) {
    const box = number({ value, required, max: most, step: "any" });
    box.oninput = () => set(box.value === "" ? undefined : box.valueAsNumber);
    return field(name, box);
  },

  text(name, { required }, { value, set }) {
    const box = text({ value, required, oninput: () => set(box.value || undefined) });
    return field(name, box);
  },

  choice(name, { choices = [], required }, { value, set, label }) {
    /** @type {[string, string][]} */
    const options = choices.map((choice) => [String(choice), label(String(choice))]);
    if (!required || value === undefined) options.unshift(["", required ? "Choose…" : "Default"]);
    const menu = select(options, String(value ?? ""), { required });
    menu.oninput = () => set(choices.find((choice) => String(choice) === menu.value));
    return field(name, menu);
  },

  choices(name, { choices = [], most }, { value, set, label }) {
    const legend = most ? `${name} (up to ${most})` : name;
    const group = ticks(
      legend,
      choices.map((choice) => [String(choice), label(String(choice))]),
      value?.map(String),
    );
    group.element.oninput = () => set(choices.filter((choice) => group.read().includes(String(choice))));
    return group.element;
  },

  position(name, { required, most }, { value, set }) {
    const [x, y] = [value?.x, value?.y].map((metres) => number({ value: metres, required, step: "any" }));
    const oninput = () => set(x.value && y.value ? { x: x.valueAsNumber, y: y.valueAsNumber } : undefined);
    const legend = h("legend", {}, most ? `${name} (within ${most} m)` : name);
    return h("fieldset", { class: "fields", oninput }, legend, field("x", x), field("y", y));
  },
};
