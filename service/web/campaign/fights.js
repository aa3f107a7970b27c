// A campaign's fights: those that are open, and all that it has had.

import { Loaded } from "../../shared/ui/load.js";
import { Panel } from "../../shared/ui/parts.js";
import { counted } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";
import { linkTo } from "../address.js";
import { FightStatus, Listing, Row, dayOf, useListing, useSearch } from "../lobby/listing.js";

/** @import { CampaignTable } from "../../shared/model/campaign.js" */
/** @import { Schemas } from "../../shared/types.js" */

/** @type {(campaign: CampaignTable, sought?: string) => ReturnType<typeof useListing>} */
const useFights = ({ client, id, state }, sought) =>
  useListing(client, `/v1/campaigns/${id}/combats`, { sought, version: state.seq });

/** @param {{ campaign: CampaignTable, isLikely?: boolean }} props */
const NewFightLink = ({ campaign, isLikely = true }) =>
  campaign.rules &&
  html`<a class="button ${isLikely ? "primary" : ""}" href=${linkTo({ ...campaign.place, view: "new" })}>New fight</a>`;

/** @param {{ campaign: CampaignTable }} props */
export function FightsTab({ campaign }) {
  const { sought, box } = useSearch();
  const fights = useFights(campaign, sought);
  /** @param {Schemas["CombatSummary"]} fight */
  function row(fight) {
    const { id, name } = fight;
    const [place, facts] = [
      { ...campaign.place, combat: id },
      [counted(fight.combatants, "fighter"), dayOf(fight.opened_at)],
    ];
    const upkeep = { client: campaign.isGm && campaign.canWrite && campaign.client, onChange: fights.reload };
    const badge = html`<${FightStatus} fight=${fight} />`;
    return html`<${Row} key=${id} badge=${badge} ...${{ id, name, place, facts }} ...${upkeep} />`;
  }
  return html`<${Panel} title="Fights" class="narrow" actions=${html`<${NewFightLink} campaign=${campaign} />`}>
    ${box}
    <${Listing} from=${fights} noun="fight" empty="There has been no fight yet.">${row}<//>
  <//>`;
}

/**
 * Where the campaign stands: in a fight, or between two.
 *
 * @param {{ campaign: CampaignTable, hasParty: boolean }} props
 */
export function Present({ campaign, hasParty }) {
  const fights = useFights(campaign);
  /** @type {Schemas["CombatSummary"][] | undefined} */
  const open = fights.data?.items.filter(({ status }) => status !== "closed");
  /** @param {Schemas["CombatSummary"]} fight */
  const linkInto = ({ id, status }) =>
    linkTo({ ...campaign.place, combat: id, view: status === "setup" ? "table" : undefined });
  const row = (/** @type {Schemas["CombatSummary"]} */ fight) =>
    html`<li key=${fight.id} aria-label=${fight.name}>
      <div class="who"><strong>${fight.name}</strong></div>
      <${FightStatus} fight=${fight} />
      <a class="button primary" href=${linkInto(fight)}>Go to the fight</a>
    </li>`;
  if (!campaign.isOpen) return html`<${Panel} title="This campaign has ended" />`;
  const newFight = html`<${NewFightLink} campaign=${campaign} isLikely=${hasParty && !open?.length} />`;
  const idle = !campaign.isGm && html`<p class="hint">You will be taken to the next fight when it starts.</p>`;
  return html`<${Panel} title=${open?.length ? "Now" : "Between fights"} actions=${newFight}>
    <${Loaded} from=${fights}>${() => (open?.length ? html`<ul class="rows">${open.map(row)}</ul>` : idle)}<//>
  <//>`;
}
