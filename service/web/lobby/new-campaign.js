// The dialog that creates a campaign.

import { useDraft } from "../../shared/model/draft.js";
import { FormDialog } from "../../shared/ui/dialog.js";
import { SelectField, TextField } from "../../shared/ui/fields.js";
import { html } from "../../shared/vendor/preact.js";
import { goTo } from "../address.js";
import { DICE_MODES } from "../setup/entrant-fields.js";

/** @import { Clashlog } from "../../clashlog.js" */
/** @import { Schemas } from "../../shared/types.js" */

/** @param {{ client: Clashlog, games: Schemas["RulesetSummary"][], onClose: () => void }} props */
export function NewCampaign({ client, games, onClose }) {
  const draft = useDraft("new-campaign", {
    name: "",
    ruleset: games[0].name,
    dice: /** @type {"server" | "table"} */ ("server"),
  });
  async function create() {
    const { gm_token } = await client.createCampaign(draft.value);
    draft.clear();
    goTo({ token: gm_token });
  }
  const cards = games.map(
    ({ name, title, summary }) =>
      html`<label class="choice" key=${name}>
        <input type="radio" name="game" checked=${name === draft.value.ruleset}
          onChange=${() => draft.set({ ruleset: name })} />
        <span><strong>${title}</strong><small>${summary}</small></span>
      </label>`,
  );
  return html`<${FormDialog} title="New campaign" verb="Create the campaign" onSend=${create} onClose=${onClose}>
    <${TextField} label="Name" required ...${draft.field("name")} />
    <fieldset><legend>Game</legend><div class="choices games">${cards}</div></fieldset>
    <${SelectField} label="Dice" choices=${DICE_MODES} ...${draft.field("dice")} />
  <//>`;
}
