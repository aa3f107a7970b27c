/** A form for each prompt. It knows no game: all choices come from the prompt. */

/** @import { Combat } from "../js/clashlog.js" */
/** @import { Prompt, Schemas, State } from "../js/types.js" */

import { button, make, spoken, submitButton } from "./dom.js";
import { placesOf } from "./scene.js";

/** @typedef {{ name: string, element: HTMLElement, read: () => unknown }} Control */

/**
 * Namesakes are told apart by their ids, as in the service's own sentences.
 *
 * @type {(state: State, id: string) => string}
 */
export function nameOf({ combatants }, id) {
  const name = combatants.find((fighter) => fighter.id === id)?.name ?? id;
  return combatants.some((other) => other.name === name && other.id !== id) ? `${name} (${id})` : name;
}

/** @type {(combat: Combat, state: State, prompt: Prompt) => HTMLFormElement} */
export function formFor(combat, state, prompt) {
  const name = nameOf(state, prompt.combatant);
  if (prompt.kind === "declare") return form(name, "Declare", ...declaration(combat, state, prompt));
  if (prompt.kind === "roll" && prompt.requested) {
    const asked = [prompt.expression ?? "a blind roll", prompt.label].filter(Boolean).join(" for ");
    return form(`${name}: ${asked}`, "Roll", [], () => combat.freeRoll({ prompt: prompt.id }));
  }
  if (prompt.kind === "roll") {
    const dice = prompt.dice.map((sides) => {
      const min = sides === 10 || sides === 100 ? "0" : "1"; // a real d10 shows 0 for 10
      const face = make("input", { type: "number", min, max: String(sides), required: true });
      return { face, element: make("label", {}, `d${sides}`, face) };
    });
    const enter = () => combat.roll(prompt, dice.map(({ face }) => face.valueAsNumber));
    return form(`${name}: ${spoken(prompt.purpose)}`, "Enter dice", dice.map(({ element }) => element), enter);
  }
  const claims = prompt.claims.map((claim) => ({ claim, box: make("input", { type: "checkbox", checked: true }) }));
  const strike = () => claims.filter(({ box }) => !box.checked).map(({ claim }) => claim);
  const rule = () => combat.command("claims", { prompt: prompt.id, strike: strike() });
  return form(`${name} claims`, "Rule", claims.map(({ claim, box }) => make("label", {}, spoken(claim), box)), rule);
}

/** @type {(title: string, verb: string, fields: Node[], submit: () => unknown) => HTMLFormElement} */
function form(title, verb, fields, submit) {
  return make("form", { ariaLabel: title }, make("h2", {}, title), ...fields, submitButton(verb, submit));
}

/**
 * The first maneuver that is picked brings its example, so that the form starts out legal.
 *
 * @param {Combat} combat
 * @param {State} state
 * @param {Extract<Prompt, { kind: "declare" }>} prompt
 * @returns {[Node[], () => unknown]}
 */
function declaration(combat, state, prompt) {
  const list = make("div");
  /** @type {Set<{ legal: Schemas["Legal"], controls: Control[] }>} */
  const picked = new Set();
  const adder = make("select", { ariaLabel: "Add a maneuver" });
  const here = async () => {
    const position = (await placesOf(state)).get(prompt.combatant)?.position;
    if (!position) throw new Error(`${nameOf(state, prompt.combatant)} has no linked token to move with.`);
    return position;
  };

  function offer() {
    const fits = (/** @type {Schemas["Legal"]} */ { type }) =>
      [...picked].every(({ legal }) => legal.combines_with?.includes(type));
    const options = prompt.legal
      .filter(fits)
      .map((it) => new Option(`${spoken(it.label ?? it.type)} (${it.cost})`, keyOf(it)));
    adder.replaceChildren(new Option("Add a maneuver…", ""), ...options);
    adder.hidden = !options.length;
    adder.required = !picked.size && !prompt.may_be_empty;
  }

  /** @type {(chosen: Schemas["Legal"], given: Record<string, any>) => void} */
  function pick(chosen, given) {
    const legal = chosen.type === given.type ? chosen : prompt.legal.find(({ type }) => type === given.type);
    if (!legal) return;
    const entry = { legal, controls: controlsFor(legal, given, labelsFor(state, prompt.combatant), here) };
    const remove = button("Remove", () => {
      picked.delete(entry);
      element.remove();
      offer();
    });
    const circumstances = entry.controls.filter(({ name }) => name.includes("."));
    const element = make(
      "fieldset",
      {},
      make("div", { className: "row" }, make("strong", {}, spoken(legal.label ?? legal.type)), remove),
      ...entry.controls.filter((control) => !circumstances.includes(control)).map(({ element }) => element),
      circumstances.length > 0 &&
        make("details", {}, make("summary", {}, "Situation"), ...circumstances.map(({ element }) => element)),
    );
    picked.add(entry);
    list.append(element);
  }

  adder.onchange = () => {
    const chosen = prompt.legal.find((legal) => keyOf(legal) === adder.value);
    if (!chosen) return;
    const own = chosen.example.filter(({ type }) => type === chosen.type).slice(0, 1);
    for (const given of picked.size ? own : chosen.example) pick(chosen, given);
    offer();
  };
  offer();
  const maneuvers = () => Promise.all([...picked].map(({ legal, controls }) => maneuverOf(legal.type, controls)));
  return [[list, adder], async () => combat.declare(prompt, await maneuvers())];
}

/** @type {(legal: Schemas["Legal"]) => string} */
const keyOf = ({ type, label }) => (label ? `${type}/${label}` : type);

/** @type {(type: string, controls: Control[]) => Promise<any>} */
async function maneuverOf(type, controls) {
  /** @type {Record<string, any>} */
  const maneuver = { type };
  for (const { name, read } of controls) {
    const [value, [outer, inner]] = [await read(), name.split(".")];
    if (value !== undefined) maneuver[outer] = inner ? { ...maneuver[outer], [inner]: value } : value;
  }
  return maneuver;
}

/** @typedef {(field: string, choice: string) => string} Labels */

/** @type {(state: State, combatant: string) => Labels} */
function labelsFor(state, combatant) {
  /** @type {any} */
  const sheet = state.combatants.find(({ id }) => id === combatant)?.sheet;
  /** @type {{ id: string, name?: string }[]} */
  const weapons = sheet?.weapons ?? [];
  return (field, choice) => {
    if (["target", "targets"].includes(field)) return nameOf(state, choice);
    return (field === "weapon" && weapons.find(({ id }) => id === choice)?.name) || spoken(choice);
  };
}

/** @type {(legal: Schemas["Legal"], given: Record<string, any>, labels: Labels, here: () => unknown) => Control[]} */
function controlsFor({ targets = [], target_required, weapons = [], fields = [] }, given, labels, here) {
  /** @type {Schemas["Input"][]} */
  const inputs = [
    { name: "target", kind: "choice", choices: targets, required: target_required },
    { name: "weapon", kind: "choice", choices: weapons },
    ...fields,
  ];
  return inputs
    .filter(({ kind, choices }) => kind !== "choice" || choices?.length)
    .map((input) => {
      const value = input.name.split(".").reduce((outer, key) => outer?.[key], given);
      const [field, read] = fieldFor(input, value, labels, here);
      const text = input.kind === "position" ? "to where the token stands" : spoken(input.name);
      return { name: input.name, element: make("label", {}, text, field), read };
    });
}

/** @type {(input: Schemas["Input"], value: any, labels: Labels, here: () => unknown) => [HTMLElement, () => unknown]} */
function fieldFor({ name, kind, required = false, choices = [], most }, value, labels, here) {
  if (kind === "choice" || kind === "choices") {
    const select = make("select", { multiple: kind === "choices", required });
    if (kind === "choice") select.add(new Option("", ""));
    choices.forEach((choice, index) => {
      const text = labels(name, String(choice));
      select.add(new Option(text, String(index), false, [value].flat().includes(choice)));
    });
    const chosen = () => [...select.selectedOptions].filter(({ value }) => value).map(({ value }) => choices[+value]);
    return [select, () => (kind === "choices" && chosen().length ? chosen() : chosen()[0])];
  }
  if (kind === "flag" || kind === "position") {
    const box = make("input", { type: "checkbox", checked: Boolean(value) || required });
    return [box, () => (!box.checked ? undefined : kind === "flag" || here())];
  }
  const box = make("input", { type: kind, required, value: String(value ?? ""), step: "any", max: String(most ?? "") });
  return [box, () => (box.value === "" ? undefined : kind === "number" ? box.valueAsNumber : box.value)];
}
