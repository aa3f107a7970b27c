// The controls of one maneuver: its target, its weapon, and whatever fields its offer lists.

import { ActionButton } from "../../ui/action.js";
import { Group, NumberField, SelectField, TextField, Tick, Ticks } from "../../ui/fields.js";
import { Fold } from "../../ui/parts.js";
import { title } from "../../ui/words.js";
import { html, useState } from "../../vendor/preact.js";
import { fixedIn, inputsOf, valueAt, withValue } from "./offers.js";

/** @import { Input, Legal, Maneuver } from "../../types.js" */
/** @import { Children } from "../../vendor/preact.js" */
/** @import { Names } from "../describe.js" */

/**
 * @typedef {{ input: Input, label: string, value: any, onValue: (value: unknown) => void,
 *   wordsOf: (choice: string) => string, locate?: Locate }} Binding
 */
/** @typedef {() => Promise<{ x: number, y: number }>} Locate finds the fighter's token on a map */

/**
 * @param {{ maneuver: Maneuver, offer: Legal, names: Names, locate?: Locate,
 *   onChange: (maneuver: Maneuver) => void }} props
 */
export function ManeuverInputs({ maneuver, offer, names, locate, onChange }) {
  const isSettled = (/** @type {Input} */ { name, choices }) =>
    name === "weapon" && choices?.length === 1 && choices[0] === maneuver.weapon;
  const inputs = inputsOf(offer).filter((it) => !fixedIn(offer).includes(it) && !isSettled(it));
  const isUsual = (/** @type {Input} */ { name, required, kind }) =>
    required || kind === "position" || ["target", "weapon"].includes(name);
  const tucked = inputs.filter((it) => !isUsual(it));
  const inUse = tucked.filter(({ name }) => valueAt(maneuver, name) !== undefined).map(labelOf);

  /** @param {Input} input */
  function control(input) {
    const { name, kind } = input;
    const onValue = (/** @type {unknown} */ value) => onChange(withValue(maneuver, name, value));
    const wordsOf = name.startsWith("target")
      ? names.fighter
      : (/** @type {string} */ id) => names.thing(id).replace(/^[a-z]/, title);
    const props = { input, label: labelOf(input), value: valueAt(maneuver, name), onValue, wordsOf, locate };
    return html`<${CONTROLS[kind]} key=${name} ...${props} />`;
  }

  return html`<div class="fields">${inputs.filter(isUsual).map(control)}</div>
    ${
      tucked.length > 0 &&
      html`<${Fold} summary="Details and situation${inUse.length ? `: ${inUse.join(", ").toLowerCase()}` : ""}">
      <div class="fields">${tucked.map(control)}</div>
    <//>`
    }`;
}

/** @param {Input} input */
const labelOf = ({ name }) => (name === "targets" ? "Further targets" : title(name.split(".").at(-1) ?? ""));

/** @type {Record<Input["kind"], (binding: Binding) => Children>} */
const CONTROLS = {
  flag: ({ label, value, onValue }) =>
    html`<${Tick} label=${label} value=${value} onValue=${(/** @type {boolean} */ on) => onValue(on || undefined)} />`,

  text({ input: { required }, label, value, onValue }) {
    const enter = (/** @type {string} */ text) => onValue(text || undefined);
    return html`<${TextField} ...${{ label, value, required }} onValue=${enter} />`;
  },

  number({ input: { required, most }, label, value, onValue }) {
    const enter = (/** @type {number | null} */ number) => onValue(number ?? undefined);
    return html`<${NumberField} ...${{ label, value, required }} max=${most} step="any" onValue=${enter} />`;
  },

  choice({ input: { name, choices = [], required }, label, value, onValue, wordsOf }) {
    const isOpen = choices.includes(value);
    const blank = required ? "Choose…" : name === "target" ? "Nobody in particular" : "As usual";
    const options = [
      ...(required && isOpen ? [] : [["", blank]]),
      ...choices.map((it) => [String(it), wordsOf(String(it))]),
    ];
    const pick = (/** @type {string} */ picked) => onValue(choices.find((it) => String(it) === picked));
    return html`<${SelectField} ...${{ label, required }} choices=${options} value=${isOpen ? String(value) : ""}
      onValue=${pick} />`;
  },

  choices({ input: { choices = [], most }, label, value = [], onValue, wordsOf }) {
    /** @param {string[]} ticked the latest takes the place of the earliest, once there are too many */
    function pick(ticked) {
      const kept = most ? ticked.slice(-most) : ticked;
      onValue(kept.length ? kept.flatMap((text) => choices.filter((it) => String(it) === text)) : undefined);
    }
    const options = choices.map((it) => [String(it), wordsOf(String(it))]);
    return html`<${Ticks} label=${most ? `${label} (up to ${most})` : label} choices=${options}
      value=${value.map(String)} onValue=${pick} />`;
  },

  position: ({ input: { most }, label, value, onValue, locate }) =>
    html`<${PositionFields} label=${most ? `${label} (within ${most} m)` : label} value=${value} onValue=${onValue} />
      ${locate && html`<${ActionButton} onPress=${async () => onValue(await locate())}>To where the token stands<//>`}`,
};

/**
 * A place on the map. It has a value only while both of its figures are filled in.
 *
 * @param {{ label: string, name?: string, value?: { x: number, y: number } | null,
 *   onValue: (value: unknown) => void }} props
 */
export function PositionFields({ label, name, value, onValue }) {
  const [half, setHalf] = useState(/** @type {{ x: number | null, y: number | null }} */ ({ x: null, y: null }));
  const shown = value ?? half;
  const fields = /** @type {const} */ (["x", "y"]).map((axis) => {
    /** @param {number | null} metres */
    function enter(metres) {
      const place = { ...shown, [axis]: metres };
      setHalf(place);
      onValue(place.x === null || place.y === null ? undefined : place);
    }
    const required = shown.x !== null || shown.y !== null;
    return html`<${NumberField} label="${axis}, in metres" step="any" value=${shown[axis]} onValue=${enter}
      required=${required} />`;
  });
  return html`<${Group} class="fields" label=${label} name=${name}>${fields}<//>`;
}
