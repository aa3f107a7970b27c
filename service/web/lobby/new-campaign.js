// The dialog that creates a campaign.

import { useDraft } from "../../shared/model/draft.js";
import { FormDialog } from "../../shared/ui/dialog.js";
import { SelectField, TextField } from "../../shared/ui/fields.js";
import { html } from "../../shared/vendor/preact.js";
import { goTo } from "../address.js";
import { DICE_MODES } from "../setup/entrant-fields.js";
import { GameChoice } from "../setup/game-choice.js";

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
  return html`<${FormDialog} title="New campaign" verb="Create the campaign" onSend=${create} onClose=${onClose}>
    <${TextField} label="Name" required ...${draft.field("name")} />
    <${GameChoice} games=${games} ...${draft.field("ruleset")} />
    <${SelectField} label="Dice" choices=${DICE_MODES} ...${draft.field("dice")} />
  <//>`;
}
