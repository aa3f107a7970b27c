// The dialog that opens the next fight, with a choice of who goes on to it.

import { useDraft } from "../../shared/model/draft.js";
import { FormDialog } from "../../shared/ui/dialog.js";
import { TextField, Ticks } from "../../shared/ui/fields.js";
import { InputError } from "../../shared/ui/form.js";
import { html } from "../../shared/vendor/preact.js";
import { goTo } from "../address.js";
import { keepSeats } from "../keyring.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Fighter, State } from "../../shared/types.js" */

const OUT = ["fled", "surrendered", "unconscious"];

/** @param {{ table: Table, onClose: () => void }} props */
export function NextFight({ table, onClose }) {
  const { state, within } = table;
  const living = state.combatants.filter(({ conditions }) => !conditions.includes("dead"));
  const draft = useDraft(`${table.id}/next`, { name: numberedOn(state.name), take: likelyToGoOn(state, living) });

  async function open() {
    const take = draft.value.take.filter((id) => living.some((fighter) => fighter.id === id));
    const { id, gm_token, seats } = await table.combat.next({ name: draft.value.name, take }).catch((error) => {
      throw error.code === "in_a_fight"
        ? new InputError("One of them is in another fight. Close that first, or leave him out.", "take")
        : error;
    });
    draft.clear();
    keepSeats(id, seats);
    goTo({ ...(within ? { ...within.place, combat: id } : { token: gm_token }), view: "table" });
  }

  /** @param {Fighter} fighter */
  function choice({ id, hp, max_hp, conditions }) {
    const notes = [`${hp} / ${max_hp} HP`, ...conditions.filter((it) => OUT.includes(it))];
    return [id, `${table.nameOf(id)} (${notes.join(", ")})`];
  }
  const sides = [...new Set(living.map(({ side }) => side))].map((side) => {
    const choices = living.filter((it) => it.side === side).map(choice);
    return html`<${Ticks} key=${side} label=${side} choices=${choices} ...${draft.field("take")} />`;
  });
  const links = state.campaign ? "Players keep their links." : "Each seat gets a new link.";
  return html`<${FormDialog} title="Next fight" verb="Open it" onSend=${open} onClose=${onClose}>
    <${TextField} label="Name" required ...${draft.field("name")} />
    <p>Who goes on, with the wounds that they have?</p>
    ${sides}
    <p class="hint">
      You add new foes once it is open. ${links} ${state.campaign && table.isOpen && "Opening it closes this fight."}
    </p>
  <//>`;
}

/**
 * "The ford" is followed by "The ford 2", and that by "The ford 3".
 *
 * @param {string} name
 */
function numberedOn(name) {
  const [, stem = name, number = "1"] = /^(.*) (\d{1,3})$/.exec(name) ?? [];
  return `${stem.slice(0, 190)} ${Number(number) + 1}`;
}

/**
 * The players' sides, or else the winner's. If there is neither, all who have not fled.
 *
 * @param {State} state
 * @param {Fighter[]} living
 */
function likelyToGoOn({ seats, winner, combatants }, living) {
  const played = new Set(seats.flatMap((seat) => seat.combatants));
  const sides = new Set(combatants.filter(({ id }) => played.has(id)).map(({ side }) => side));
  if (!sides.size && winner) sides.add(winner);
  return living
    .filter(({ side, conditions }) => (sides.size ? sides.has(side) : !conditions.includes("fled")))
    .map(({ id }) => id);
}
