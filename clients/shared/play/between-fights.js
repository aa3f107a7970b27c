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
/** @import { Told } from "./story/load.js" */

const LATEST_LINES = 2;

/** @param {{ campaign: CampaignTable, characters: readonly Character[] }} props */
export function BetweenFights({ campaign, characters }) {
  const venue = venueOfCampaign(campaign, characters);
  const story = useStory(venue);
  const prompts = campaign.canWrite ? campaign.state.prompts : [];
  return html`<div class="stack">
    ${prompts.map(
      (it) => html`<div class="panel prompt" key=${it.id}><${RequestForm} venue=${venue} prompt=${it} /></div>`,
    )}
    ${campaign.seat && html`<${Lately} events=${story.data?.events ?? []} />`}
    <${RollBox} venue=${venue} story=${story} />
    <${StoryPanel} story=${story} actions=${campaign.rules && html`<${NoteButton} venue=${venue} />`} />
  </div>`;
}

/** @param {{ events: Told[] }} props */
function Lately({ events }) {
  const outcomes = events.filter(({ type }) => !type.endsWith("roll_requested")); // a request has its own form
  const lines = outcomes.slice(-LATEST_LINES).reverse();
  if (!lines.length) return null;
  return html`<section class="latest" aria-label="Just now">
    <h2 class="eyebrow">Just now</h2>
    <ul tabindex="0" aria-live="polite">
      ${lines.map((it) => html`<li key=${it.seq} class=${it.type === "noted" ? "ruling" : ""}>${it.sentence}</li>`)}
    </ul>
  </section>`;
}
