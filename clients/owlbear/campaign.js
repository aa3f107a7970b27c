// A campaign in the popover, while no fight is on.

import { useMembers } from "../shared/model/members.js";
import { BetweenFights } from "../shared/play/between-fights.js";
import { Loaded } from "../shared/ui/load.js";
import { html } from "../shared/vendor/preact.js";
import { useAnnouncements } from "./room.js";

/** @import { CampaignTable } from "../shared/model/campaign.js" */
/** @import { Character } from "../shared/types.js" */

/** @param {{ campaign: CampaignTable }} props */
export function CampaignView({ campaign }) {
  const party = useMembers(campaign.campaign, campaign.state.seq);
  useAnnouncements(campaign.campaign);
  const play = (/** @type {Character[]} */ characters) => html`<${BetweenFights} campaign=${campaign} characters=${characters} />`;
  return html`<p class="hint" role="status">No fight is on. The next one opens here.</p>
    <${Loaded} from=${party}>${play}<//>`;
}
