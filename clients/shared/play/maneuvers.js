// The maneuver picker: a chip for each offer, and the controls of those that are chosen. It sends and keeps nothing.

import { namesOf } from "../model/table.js";
import { title, words } from "../ui/words.js";
import { html, useRef, useState } from "../vendor/preact.js";
import { ManeuverInputs } from "./declaring/inputs.js";
import { covers, fits, offerFor, viable, waysToAdd } from "./declaring/offers.js";
import { nameOnSheet, namesFor } from "./describe.js";

/** @import { Table } from "../model/table.js" */
/** @import { DeclarePrompt, Fighter, Legal, Maneuver } from "../types.js" */
/** @import { Declaration } from "./declaring/offers.js" */

/** After the first, a group of more offers than this is folded away until it is asked for. */
const MAX_UNFOLDED = 5;

/**
 * @param {object} props
 * @param {Table} props.table
 * @param {DeclarePrompt} props.prompt
 * @param {readonly Fighter[]} [props.fighters] those of the prompt's state, if that is not the present one
 * @param {Declaration} props.maneuvers
 * @param {(maneuvers: Declaration) => void} props.onChange
 * @param {Declaration} [props.habit] what he declared last
 * @param {(ways: Declaration[]) => Promise<Declaration | undefined>} [props.choose] finds the first way that is legal
 */
export function ManeuverEditor({ table, prompt, fighters, maneuvers, onChange, habit, choose }) {
  const names = fighters ? namesAmong(fighters, prompt.combatant) : namesFor(table, prompt.combatant);
  const locate = table.map?.placeOf.bind(table.map, prompt.combatant);
  const latest = useRef({ maneuvers, onChange });
  latest.current = { maneuvers, onChange };

  /** @param {Legal} offer */
  async function add(offer) {
    const ways = waysToAdd(prompt, maneuvers, offer, habit);
    onChange(ways[0]);
    const legal = ways.length > 1 && (await choose?.(ways));
    const isUntouched = JSON.stringify(latest.current.maneuvers) === JSON.stringify(ways[0]);
    if (legal && legal !== ways[0] && isUntouched) latest.current.onChange(legal);
  }

  /** @param {(maneuver: Maneuver, index: number) => boolean} unwanted */
  const remove = (unwanted) =>
    onChange(
      viable(
        prompt,
        maneuvers.filter((it, index) => !unwanted(it, index)),
      ),
    );
  const nameOf = (/** @type {Legal} */ { label, type }) => title(label ? names.thing(label) : type);

  /** @param {Legal} offer */
  function chip(offer) {
    const isChosen = maneuvers.some((it) => covers(offer, it));
    const toggle = () => (isChosen ? remove((it) => covers(offer, it)) : add(offer));
    const look = isChosen || fits(offer, maneuvers) ? "" : "replaces";
    const attributes = { "aria-pressed": isChosen, title: table.rule(offer.rule)?.text, onClick: toggle };
    return html`<button type="button" key="${offer.type}/${offer.label}" class="chip ${look}" ...${attributes}>
      ${nameOf(offer)}
    </button>`;
  }

  /** @type {(maneuver: Maneuver, index: number) => unknown} */
  function entry(maneuver, index) {
    const offer = offerFor(prompt, maneuver);
    const name = offer ? nameOf(offer) : title(maneuver.type);
    /** @type {(sign: string, label: string, onClick: () => void) => unknown} */
    const tool = (sign, label, onClick) =>
      html`<button type="button" class="quiet" aria-label=${label} title=${label} onClick=${onClick}>${sign}</button>`;
    const moveUp = () => onChange(maneuvers.toSpliced(index - 1, 2, maneuver, maneuvers[index - 1]));
    const change = (/** @type {Maneuver} */ changed) => onChange(maneuvers.with(index, changed));
    return html`<li class="entry" key="${index}/${name}" aria-label=${name}>
      <div class="spread">
        <strong>${name}</strong>
        <div>
          ${offer && fits(offer, maneuvers) && tool("+", `${name} once more`, () => add(offer))}
          ${index > 0 && tool("↑", `${name} earlier`, moveUp)}
          ${tool("×", `Remove ${name}`, () => remove((_, at) => at === index))}
        </div>
      </div>
      ${offer && html`<${ManeuverInputs} ...${{ maneuver, offer, names, locate }} onChange=${change} />`}
    </li>`;
  }

  return html`<${Offers} offers=${prompt.legal} chip=${chip} />
    ${maneuvers.length > 0 && html`<ol class="maneuvers">${maneuvers.map(entry)}</ol>`}`;
}

/** @param {{ offers: readonly Legal[], chip: (offer: Legal) => unknown }} props */
function Offers({ offers, chip }) {
  const [unfolded, setUnfolded] = useState("");
  if (!offers.length) return html`<p class="hint">There is nothing to choose.</p>`;
  const roles = [...new Set(offers.map(({ role }) => role))];
  const inRole = (/** @type {string} */ role) => offers.filter((it) => it.role === role);
  const folded = roles.slice(1).filter((role) => inRole(role).length > MAX_UNFOLDED);
  const folds = folded.map((role) => {
    const toggle = () => setUnfolded(role === unfolded ? "" : role);
    return html`<button type="button" key=${role} class="chip more" aria-expanded=${role === unfolded} onClick=${toggle}>
      ${title(role)} maneuvers
    </button>`;
  });
  return html`<div class="chips" role="group" aria-label="Maneuvers" onKeyDown=${stepBetweenChips}>
    ${offers.filter(({ role }) => !folded.includes(role)).map(chip)} ${folds}
    ${folded.includes(unfolded) && inRole(unfolded).map(chip)}
  </div>`;
}

/** @param {KeyboardEvent} event */
function stepBetweenChips(event) {
  const chip = /** @type {Element} */ (event.target);
  const next = { ArrowLeft: chip.previousElementSibling, ArrowRight: chip.nextElementSibling }[event.key];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}

/**
 * @param {readonly Fighter[]} fighters
 * @param {string} combatant
 * @returns {import("./describe.js").Names}
 */
function namesAmong(fighters, combatant) {
  const [names, own] = [namesOf(fighters), fighters.find(({ id }) => id === combatant)];
  return { fighter: (id) => names.get(id) ?? "Someone", thing: (id) => nameOnSheet(own, id) ?? words(id) };
}
