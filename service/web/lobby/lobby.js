// The first screen: what a key reaches, and what this browser holds links to.

import { useLoad } from "../../shared/ui/load.js";
import { DialogButton } from "../../shared/ui/dialog.js";
import { Badge, Fold, Panel } from "../../shared/ui/parts.js";
import { counted } from "../../shared/ui/words.js";
import { html, useState } from "../../shared/vendor/preact.js";
import { linkTo } from "../address.js";
import { known } from "../keyring.js";
import { Frame } from "../shell/frame.js";
import { KeptLinks } from "./kept.js";
import { FightStatus, Listing, Row, dayOf, useListing, useSearch } from "./listing.js";
import { NewCampaign } from "./new-campaign.js";
import { SignInForm } from "./sign-in.js";
import { SignOut } from "./sign-out.js";

/** @import { Clashlog } from "../../clashlog.js" */
/** @import { Schemas } from "../../shared/types.js" */

const CAMPAIGNS_AT_FIRST = 5;

/** @param {{ client?: Clashlog, caller?: Schemas["CallerView"] }} props both, if the tab holds a key */
export function Lobby({ client, caller }) {
  const { sought, box } = useSearch();
  const role = caller && html`<${Badge}>${caller.name ?? "Operator"}${caller.read_only && " · reads only"}<//>`;
  return html`<${Frame} end=${html`${role}<${SignOut} class="quiet" />`}>
    <div class="stack narrow lobby">
      <div class="spread"><h1>Campaigns and fights</h1>${box}</div>
      ${client && caller
        ? html`<${Reached} client=${client} canWrite=${!caller.read_only} sought=${sought} />`
        : html`<${Panel} title="Your links"><${KeptLinks} sought=${sought} /><//>
            <${Panel} title="Open another">
              <p class="hint">Paste a link that you were given. To set up a fight or a campaign, enter a key.</p>
              <${SignInForm} />
            <//>`}
      <p class="hint"><a href="docs">API reference</a></p>
    </div>
  <//>`;
}

/** @param {{ client: Clashlog, canWrite: boolean, sought: string }} props */
function Reached({ client, canWrite, sought }) {
  const [changes, setChanges] = useState(0);
  const [showsKept, setShowsKept] = useState(false);
  const campaigns = useListing(client, "/v1/campaigns", { sought, size: CAMPAIGNS_AT_FIRST, version: changes });
  const fights = useListing(client, "/v1/combats", { sought, version: changes });
  /** @type {Schemas["RulesetSummary"][]} */
  const games = useLoad((signal) => client.request("GET", "/v1/rulesets", { signal }), [client]).data?.items ?? [];
  const gameOf = (/** @type {string} */ ruleset) => games.find(({ name }) => name === ruleset)?.title;
  const upkeep = { client: canWrite && client, onChange: () => setChanges((count) => count + 1) };

  /** @param {Schemas["CampaignSummary"]} campaign */
  function campaignRow({ id, name, ruleset, closed, opened_at }) {
    const [facts, badge] = [[gameOf(ruleset), dayOf(opened_at)], closed && html`<${Badge}>Closed<//>`];
    return html`<${Row} key=${id} place=${{ campaign: id }} ...${{ id, name, facts, badge }} ...${upkeep} />`;
  }

  /** @param {Schemas["CombatSummary"]} fight */
  function fightRow(fight) {
    const { id, name, campaign } = fight;
    const home = campaign && (campaigns.data?.items.find((it) => it.id === campaign)?.name ?? "In a campaign");
    const facts = [home || gameOf(fight.ruleset), counted(fight.combatants, "fighter"), dayOf(fight.opened_at)];
    const place = { campaign: campaign ?? undefined, combat: id };
    const badge = html`<${FightStatus} fight=${fight} />`;
    return html`<${Row} key=${id} badge=${badge} ...${{ id, name, place, facts }} ...${upkeep} />`;
  }

  const creating = (/** @type {() => void} */ close) =>
    html`<${NewCampaign} client=${client} games=${games} onClose=${close} />`;
  const newCampaign = canWrite && html`<${DialogButton} label="New campaign" disabled=${!games.length}>${creating}<//>`;
  const newFight = canWrite && html`<a class="button primary" href=${linkTo({ view: "new" })}>New fight</a>`;
  const none = canWrite
    ? "A campaign keeps a party, its wounds and its players' links from fight to fight."
    : "There is no campaign.";
  return html`<${Panel} title="Campaigns" actions=${newCampaign}>
      <${Listing} from=${campaigns} noun="campaign" empty=${none}>${campaignRow}<//>
    <//>
    <${Panel} title="Fights" actions=${newFight}>
      <${Listing} from=${fights} noun="fight" empty="No fight has been opened yet.">${fightRow}<//>
    <//>
    ${Object.keys(known()).length > 0 &&
    html`<${Fold} summary="Links that this browser holds" onToggle=${() => setShowsKept(true)}>
      ${showsKept && html`<div class="panel"><${KeptLinks} key=${changes} sought=${sought} /></div>`}
    <//>`}`;
}
