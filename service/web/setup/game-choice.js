// The choice of a game, for a new fight or a new campaign.

import { html } from "../../shared/vendor/preact.js";

/** @typedef {{ name: string, title: string, summary: string }} Game */

/** @param {{ games: readonly Game[], value: string, onValue: (name: string) => void }} props */
export function GameChoice({ games, value, onValue }) {
  const cards = games.map(
    ({ name, title, summary }) =>
      html`<label class="choice" key=${name}>
        <input type="radio" name="game" checked=${name === value} onChange=${() => onValue(name)} />
        <span><strong>${title}</strong><small>${summary}</small></span>
      </label>`,
  );
  return html`<fieldset><legend>Game</legend><div class="choices games">${cards}</div></fieldset>`;
}
