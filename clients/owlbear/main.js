// The extension's popover: the sign-in form, and then the fight or the campaign that the link leads to.

import { SERVICE } from "../shared/model/sender.js";
import { ignoreRepeatedPresses } from "../shared/ui/action.js";
import { TextField } from "../shared/ui/fields.js";
import { Form } from "../shared/ui/form.js";
import { Notices } from "../shared/ui/notices.js";
import { html, render, useState } from "../shared/vendor/preact.js";
import { CampaignView } from "./campaign.js";
import { FightView } from "./fight.js";
import { leave, resume, seat, sitDown } from "./seat.js";
import OBR from "./vendor/sdk.js";

function Popover() {
  const { table, campaign, problem, isComing } = seat.value;
  const place = table ?? campaign;
  if (isComing) return html`<p class="hint">Loading…</p>`;
  if (!place) return html`<${SignIn} problem=${problem} />`;
  return html`<div class="spread"><h1>${place.state.name}</h1><button type="button" onClick=${() => leave()}>Leave</button></div>
    ${table ? html`<${FightView} key=${table.id} table=${table} />` : html`<${CampaignView} campaign=${campaign} />`}`;
}

/** @param {{ problem?: string }} props why he is no longer seated */
function SignIn({ problem }) {
  const [link, setLink] = useState("");
  const help = "It stays in this browser. Nobody else in the room gets it.";
  return html`<h1>Clashlog</h1>
    ${problem && html`<p class="problem" role="alert">${problem}</p>`}
    <${Form} onSend=${() => sitDown(link)} sendsOnEnter>
      <${TextField} label="Your link or token" type="password" maxlength="2000" required help=${help} value=${link} onValue=${setLink} />
      <div class="actions"><button type="submit" class="primary">Sit down</button></div>
    <//>`;
}

const Misplaced = () =>
  html`<p class="problem" role="alert">This page runs inside Owlbear Rodeo. Add ${SERVICE}owlbear/manifest.json there as an extension.</p>`;

ignoreRepeatedPresses();
if (OBR.isAvailable) OBR.onReady(resume);
const app = html`<main><${OBR.isAvailable ? Popover : Misplaced} /></main><${Notices} />`;
render(app, /** @type {HTMLElement} */ (document.getElementById("app")));
