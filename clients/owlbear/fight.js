// A fight in the popover: the table page's play, with the game master's tools for the map.

import { momentOf, someOf } from "../shared/play/describe.js";
import { Roster } from "../shared/play/fighter.js";
import { Prompts } from "../shared/play/prompts.js";
import { RollBox } from "../shared/play/rolls/box.js";
import { venueOfFight } from "../shared/play/rolls/venue.js";
import { StopWaiting } from "../shared/play/stop-waiting.js";
import { Latest } from "../shared/play/story/latest.js";
import { useStory } from "../shared/play/story/load.js";
import { StoryPanel } from "../shared/play/story/panel.js";
import { UndoButtons } from "../shared/play/undo.js";
import { ActionButton } from "../shared/ui/action.js";
import { Panel } from "../shared/ui/parts.js";
import { html } from "../shared/vendor/preact.js";
import { useAnnouncements, useLabels } from "./room.js";
import { gridOf, linkSelected, placesOf } from "./scene.js";

/** @import { Table } from "../shared/model/table.js" */

/** @param {{ table: Table }} props */
export function FightView({ table }) {
  const { state } = table;
  const venue = venueOfFight(table);
  const story = useStory(venue);
  const linked = useLabels(table);
  useAnnouncements(table.combat);
  const awaited = someOf(state.waiting_for.map(table.nameOf));
  return html`<div role="status"><h2>${momentOf(state)}</h2>${awaited && html`<p class="hint">Waiting for ${awaited}.</p>`}</div>
    ${table.rules &&
    html`<div class="actions" role="group" aria-label="Game master">
      ${state.status === "setup" && html`<${ActionButton} class="primary" onPress=${() => table.combat.start()}>Start the fight<//>`}
      ${state.status !== "setup" && html`<${UndoButtons} table=${table} story=${story} />`}
      ${state.status === "running" && html`<${StopWaiting} table=${table} />`}
    </div>`}
    ${state.status !== "setup" && html`<${Latest} table=${table} story=${story} />`}
    <${Prompts} table=${table} story=${story} />
    ${table.rules && html`<${MapPanel} table=${table} linked=${linked} />`}
    <${Roster} table=${table} fighters=${state.combatants} waiting=${state.waiting_for} />
    <${RollBox} venue=${venue} story=${story} />
    <${StoryPanel} story=${story} />`;
}

/** @param {{ table: Table, linked: ReadonlySet<string> }} props */
function MapPanel({ table, linked }) {
  const done = (/** @type {boolean} */ hasChanged) => (hasChanged ? "The positions are taken." : "Nobody has moved.");
  const rows = table.state.combatants.map((fighter) => {
    const [name, verb] = [table.nameOf(fighter.id), linked.has(fighter.id) ? "Relink" : "Link"];
    return html`<li key=${fighter.id} class="spread">
      <span>${name}</span>
      <${ActionButton} aria-label="${verb} ${name}" onPress=${() => linkSelected(table.state, fighter)}>${verb}<//>
    </li>`;
  });
  return html`<${Panel} title="Map">
    <p class="hint">Select a token on the map, then link it to its fighter.</p>
    <ul class="links">${rows}</ul>
    <${ActionButton} onPress=${() => takePositions(table)} done=${done}>Take positions from the map<//>
  <//>`;
}

/**
 * Corrects each position and size that differs from the map's, and the grid. Returns whether any did.
 *
 * @param {Table} table
 */
async function takePositions({ combat, state }) {
  const places = await placesOf(state);
  const items = state.combatants.flatMap(({ id, position: was, radius: size = 0 }) => {
    const place = places.get(id);
    if (!place) return [];
    const position = place.position.x !== was?.x || place.position.y !== was?.y ? place.position : undefined;
    const radius = place.radius !== size ? place.radius : undefined;
    return position || radius !== undefined ? { combatant: id, position, radius } : [];
  });
  const grid = await gridOf();
  /** @type {any} The contract leaves a correction's options untyped. */
  const options = grid === (state.options.grid ?? null) ? undefined : { grid };
  if (!items.length && !options) return false;
  await combat.correct({ reason: "Positions from the map", items, options });
  return true;
}
