// The Play tab: where the fight stands, what has just happened, and what the viewer is asked.

import { momentOf, someOf } from "../../shared/play/describe.js";
import { FighterCard, Roster } from "../../shared/play/fighter.js";
import { Prompts } from "../../shared/play/prompts.js";
import { RollBox } from "../../shared/play/rolls/box.js";
import { venueOfFight } from "../../shared/play/rolls/venue.js";
import { StopWaiting } from "../../shared/play/stop-waiting.js";
import { Latest } from "../../shared/play/story/latest.js";
import { useStory } from "../../shared/play/story/load.js";
import { NoteButton } from "../../shared/play/story/note.js";
import { StoryPanel } from "../../shared/play/story/panel.js";
import { UndoButtons } from "../../shared/play/undo.js";
import { DialogButton } from "../../shared/ui/dialog.js";
import { html, useLayoutEffect, useRef, useState } from "../../shared/vendor/preact.js";
import { linkTo } from "../address.js";
import { AddFighter } from "../setup/dialogs.js";
import { CloseButton } from "./closing.js";
import { FighterDialog } from "./fighter.js";
import { Interlude } from "./interlude.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Story } from "../../shared/play/story/load.js" */
/** @import { Fighter } from "../../shared/types.js" */

/** @param {{ table: Table }} props */
export function PlayTab({ table }) {
  const { state } = table;
  const venue = venueOfFight(table);
  const story = useStory(venue);
  const [opened, open] = useState("");
  const inspected = table.fighter(opened);
  if (opened && !inspected) open(""); // or his dialog would open by itself when he comes back
  const own = table.isGm ? [] : state.combatants.filter(({ yours }) => yours);
  const others = own.length ? state.combatants.filter(({ yours }) => !yours) : state.combatants;
  const card = (/** @type {Fighter} */ it) =>
    html`<${FighterCard} key=${it.id} table=${table} fighter=${it} name=${table.nameOf(it.id)} onOpen=${open} />`;
  const stage = useStageInSight(table);
  return html`<div class="play">
    <div class="head">
      <div class="standing" role="status"><h2>${momentOf(state)}</h2><p class="hint">${awaited(table)}</p></div>
      <${Shortcuts} />
      ${table.rules && html`<${Tools} table=${table} story=${story} />`}
    </div>
    <div class="stage" ref=${stage}>
      ${
        own.length > 0 &&
        html`<ul class="own-fighters" aria-label="Your fighters" style=${{ "--hue": table.hueOf(own[0].side) }}>
        ${own.map(card)}
      </ul>`
      }
      ${state.status !== "setup" && html`<${Latest} table=${table} story=${story} />`}
      <${Prompts} table=${table} story=${story} />
      ${state.status !== "running" && html`<${Interlude} table=${table} />`}
    </div>
    <${Roster} table=${table} fighters=${others} waiting=${state.waiting_for} onOpen=${open} />
    <div class="margin">
      <${RollBox} venue=${venue} story=${story} />
      <${StoryPanel} story=${story} linkTo=${(/** @type {number} */ round) => linkTo({ ...table.place, round })} />
    </div>
    ${inspected && html`<${FighterDialog} table=${table} fighter=${inspected} onClose=${() => open("")} />`}
  </div>`;
}

/** @param {{ table: Table, story: Story }} props */
function Tools({ table, story }) {
  const { status, locked } = table.state;
  const addFighter = (/** @type {() => void} */ close) => html`<${AddFighter} table=${table} onClose=${close} />`;
  return html`<div class="actions tools" role="group" aria-label="Game master">
    <${UndoButtons} table=${table} story=${story} />
    ${status === "running" && html`<${StopWaiting} table=${table} />`}
    <${NoteButton} venue=${venueOfFight(table)} />
    <${DialogButton} label="Add a fighter" disabled=${locked}>${addFighter}<//>
    ${status !== "decided" && html`<${CloseButton} table=${table} />`}
  </div>`;
}

/**
 * Goes back to the top once he has answered a form that he had scrolled down in, since the outcome is shown there.
 * Someone who is further down, or is typing, is left where he is. Returns the ref for the part that holds the forms.
 *
 * @param {Table} table
 */
function useStageInSight(table) {
  const stage = useRef(/** @type {HTMLElement | null} */ (null));
  const wasInSight = (stage.current?.getBoundingClientRect().bottom ?? 0) > 0;
  useLayoutEffect(() => {
    if (wasInSight && document.activeElement === document.body) scrollTo(0, 0);
  }, [table.asked[0]?.id]);
  return stage;
}

/** @param {Table} table */
function awaited({ state, nameOf, asked }) {
  if (state.status === "closed") return `Closed in round ${state.round}.`;
  if (state.status === "decided") return `Decided in round ${state.round}.`;
  if (state.status === "setup") return "The fight has not begun.";
  if (state.viewer !== "gm" && asked.some((it) => it.kind !== "roll" || !it.requested)) return "It is your move.";
  return `Waiting for ${someOf(state.waiting_for.map(nameOf)) || "the game master"}.`;
}

/** On a phone, the way to what lies further down. */
function Shortcuts() {
  const places = { Fighters: ".roster", Dice: ".roll-box", Story: ".story" };
  return html`<div class="shortcuts" role="group" aria-label="Go to">
    ${Object.entries(places).map(([label, place]) => {
      const go = () => document.querySelector(place)?.scrollIntoView();
      return html`<button type="button" class="quiet link" onClick=${go}>${label}</button>`;
    })}
  </div>`;
}
