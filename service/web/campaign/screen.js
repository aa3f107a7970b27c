// A campaign's screen: its tabs, and the one that the address names.

import { useMembers } from "../../shared/model/members.js";
import { Loaded } from "../../shared/ui/load.js";
import { Badge } from "../../shared/ui/parts.js";
import { title } from "../../shared/ui/words.js";
import { html, useEffect } from "../../shared/vendor/preact.js";
import { here, linkTo } from "../address.js";
import { Frame } from "../shell/frame.js";
import { VerifyTab } from "../verify/tab.js";
import { FightsTab } from "./fights.js";
import { BestiaryTab, PartyTab } from "./members.js";
import { CampaignTableTab } from "./table.js";

/** @import { CampaignTable } from "../../shared/model/campaign.js" */
/** @import { Character } from "../../shared/types.js" */

/** @type {Record<string, Function>} */
const TABS = { party: PartyTab, bestiary: BestiaryTab, fights: FightsTab, verify: VerifyTab, table: CampaignTableTab };

/** @param {{ campaign: CampaignTable }} props */
export function CampaignScreen({ campaign }) {
  const views = Object.keys(TABS).filter((view) => view !== "bestiary" || campaign.isGm);
  const current = views.find((view) => view === here().view) ?? "party";
  useEffect(() => scrollTo(0, 0), [current]);
  const members = useMembers(campaign.campaign, campaign.state.seq);
  const asked = campaign.isGm ? 0 : campaign.state.prompts.length;
  const tabs = views.map((view) => {
    const waiting = view === "party" && current !== view ? asked : 0;
    return { label: title(view), href: linkTo({ ...campaign.place, view }), current: view === current, waiting };
  });
  const tab = (/** @type {Character[]} */ all) =>
    html`<${TABS[current]} campaign=${campaign} table=${campaign} members=${all} />`;
  const role = html`<${Badge}>${campaign.role}<//>`;
  return html`<${Frame} title=${campaign.state.name} calls=${asked > 0} tabs=${tabs} end=${role}>
    <${Loaded} from=${members}>${tab}<//>
  <//>`;
}
