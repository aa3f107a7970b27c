// Play on a campaign between its fights: the rolls that are asked for, the roll box, notes and the story.

import { html } from "../vendor/preact.js";
import { RollBox } from "./rolls/box.js";
import { RequestForm } from "./rolls/request.js";
import { venueOfCampaign } from "./rolls/venue.js";
import { useStory } from "./story/load.js";
import { NoteButton } from "./story/note.js";
import { StoryPanel } from "./story/panel.js";

/** @import { CampaignTable } from "../model/campaign.js" */
/** @import { Character } from "../types.js" */

/** @param {{ campaign: CampaignTable, characters: readonly Character[] }} props */
export function BetweenFights({ campaign, characters }) {
  const venue = venueOfCampaign(campaign, characters);
  const story = useStory(venue);
  const prompts = campaign.canWrite ? campaign.state.prompts : [];
  return html`<div class="stack">
    ${prompts.map(
      (it) => html`<div class="panel prompt" key=${it.id}><${RequestForm} venue=${venue} prompt=${it} /></div>`,
    )}
    <${RollBox} venue=${venue} story=${story} />
    <${StoryPanel} story=${story} actions=${campaign.rules && html`<${NoteButton} venue=${venue} />`} />
  </div>`;
}
