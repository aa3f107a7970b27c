// The way back for a game master who has opened a player's link.

import { html } from "../../shared/vendor/preact.js";
import { goTo, here } from "../address.js";

/** @param {{ table: { role: string }, masterToken: string }} props */
export const BorrowedSeat = ({ table, masterToken }) =>
  html`<aside class="borrowed" aria-label="A player's seat">
    <p>You sit as <b>${table.role}</b>.</p>
    <button type="button" onClick=${() => goTo({ ...here(), token: masterToken })}>Back to game master</button>
  </aside>`;
