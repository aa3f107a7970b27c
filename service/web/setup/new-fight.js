// The screen on which a fight is set up, alone or in a campaign.

import { useDraft } from "../../shared/model/draft.js";
import { useMembers } from "../../shared/model/members.js";
import { DialogButton, FormDialog } from "../../shared/ui/dialog.js";
import { SelectField, TextField } from "../../shared/ui/fields.js";
import { Form } from "../../shared/ui/form.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { Fold } from "../../shared/ui/parts.js";
import { html } from "../../shared/vendor/preact.js";
import { linkTo } from "../address.js";
import { draftOf } from "../sheet/draft.js";
import { Frame } from "../shell/frame.js";
import { DICE_MODES } from "./entrant-fields.js";
import { GameChoice } from "./game-choice.js";
import { LineUp, firstSides } from "./line-up.js";
import { openFight } from "./opening.js";
import { OptionsEditor } from "./options.js";

/** @import { Clashlog } from "../../clashlog.js" */
/** @import { CampaignTable } from "../../shared/model/campaign.js" */
/** @import { Character, Ruleset, Schemas } from "../../shared/types.js" */
/** @import { Children } from "../../shared/vendor/preact.js" */
/** @import { Setting } from "./line-up.js" */

/** @param {{ client: Clashlog, campaign: CampaignTable | null }} props */
export function NewFight({ client, campaign }) {
  const back = campaign && html`<a href=${linkTo({ ...campaign.place, view: "party" })}>Campaign</a>`;
  return html`<${Frame} title="New fight" end=${back}>
    <div class="narrow new-fight">
      ${campaign ? html`<${InCampaign} campaign=${campaign} />` : html`<${Alone} client=${client} />`}
    </div>
  <//>`;
}

/** @param {{ campaign: CampaignTable }} props */
function InCampaign({ campaign }) {
  const { client, ruleset } = campaign;
  const members = useMembers(campaign.campaign, campaign.state.seq);
  if (!campaign.rules) {
    return html`<p>${campaign.isOpen ? "Only the game master can open a fight." : "This campaign is closed."}</p>`;
  }
  const form = (/** @type {Character[]} */ members) => html`<${SetUp} setting=${{ client, ruleset, campaign, members }} />`;
  return html`<${Loaded} from=${members}>${form}<//>`;
}

/** @param {{ client: Clashlog }} props */
function Alone({ client }) {
  const choice = useDraft("new-fight/game", { game: "" });
  const games = useLoad(async () => {
    /** @type {Schemas["Rulesets"]} */
    const { items } = await client.request("GET", "/v1/rulesets");
    return Promise.all(items.map(({ name }) => client.ruleset(name)));
  }, [client]);

  /** @param {Ruleset[]} rulesets */
  function form(rulesets) {
    const ruleset = rulesets.find(({ name }) => name === choice.value.game) ?? rulesets[0];
    return html`<${SetUp} setting=${{ client, ruleset, campaign: null, members: [] }}>
      <${GameChoice} games=${rulesets} ...${choice.field("game")} value=${ruleset.name} />
    <//>`;
  }
  return html`<${Loaded} from=${games}>${form}<//>`;
}

/**
 * Each game has a line-up of its own, so a look at another game loses nothing.
 *
 * @param {{ setting: Setting, children?: Children }} props
 */
function SetUp({ setting, children }) {
  const { ruleset, campaign } = setting;
  const home = `new-fight/${campaign?.id ?? "alone"}`;
  const today = new Date().toLocaleDateString("en-GB", { day: "numeric", month: "long" });
  const general = useDraft(home, { name: "", dice: campaign?.state.dice ?? "server" });
  const options = draftOf(ruleset.forms.options, campaign?.state.options);
  const game = useDraft(`${home}/${ruleset.name}`, { sides: firstSides(setting), options });
  const usualName = `Fight of ${today}`;
  const clear = () => [general, game].forEach((draft) => draft.clear());

  function send() {
    // If the answer is lost and the page reloaded, the same form must come back, though the party is then in a fight.
    game.set({ sides: game.value.sides });
    return openFight(setting, { ...game.value, ...general.value, name: general.value.name.trim() || usualName }, clear);
  }

  const isBegun = [general, game].some(({ entered }) => Object.keys(entered).length);
  return html`<${Form} onSend=${send} noValidate aria-label="New fight">
    <section class="panel" aria-label="The fight">
      ${children}
      <div class="fields">
        <${TextField} label="Name of the fight" placeholder=${usualName} ...${general.field("name")} />
        <${SelectField} label="Dice for everyone" choices=${DICE_MODES} ...${general.field("dice")} />
      </div>
      <${Fold} summary="Options and house rules">
        <${OptionsEditor} ruleset=${ruleset} draft=${game.value.options} onChange=${game.field("options").onValue} />
      <//>
    </section>
    <${LineUp} key=${ruleset.name} setting=${setting} sides=${game.value.sides} onChange=${game.field("sides").onValue} />
    <div class="actions">
      <button type="submit" class="primary">Open the fight</button>
      <p class="hint">${campaign ? "Players see it once you start it." : "Next you hand out the links, and start it."}</p>
      ${isBegun && html`<${StartOver} onConfirm=${clear} />`}
    </div>
  <//>`;
}

/** @param {{ onConfirm: () => void }} props */
function StartOver({ onConfirm }) {
  const dialog = (/** @type {() => void} */ close) =>
    html`<${FormDialog} title="Start over" verb="Empty the form" danger onSend=${onConfirm} onClose=${close}>
      <p>All that you have entered for this fight is dropped.</p>
    <//>`;
  return html`<${DialogButton} label="Start over" class="quiet start-over">${dialog}<//>`;
}
