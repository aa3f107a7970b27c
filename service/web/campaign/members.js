// A campaign's Party and Bestiary tabs.

import { namesOf } from "../../shared/model/table.js";
import { BetweenFights } from "../../shared/play/between-fights.js";
import { wordFor } from "../../shared/play/describe.js";
import { Dialog, DialogButton, FormDialog } from "../../shared/ui/dialog.js";
import { Badge, Panel } from "../../shared/ui/parts.js";
import { counted, listed, title } from "../../shared/ui/words.js";
import { html, useState } from "../../shared/vendor/preact.js";
import { linkTo } from "../address.js";
import { useSearch } from "../lobby/listing.js";
import { SheetFacts } from "../play/sheet-facts.js";
import { EditCharacter } from "../setup/dialogs.js";
import { Present } from "./fights.js";
import { EditHealth, Rest, canRest } from "./health.js";
import { RosterPanel } from "./roster.js";

/** @import { CampaignTable } from "../../shared/model/campaign.js" */
/** @import { Character } from "../../shared/types.js" */

/** @typedef {{ campaign: CampaignTable, members: Character[] }} Props */

const SEARCHED_FROM = 10;
const SHOWN_AT_ONCE = 50;

/** @param {Props} props */
export function PartyTab({ campaign, members }) {
  const party = members.filter(({ kind }) => kind === "character");
  const ownFirst = party.toSorted((a, b) => Number(b.yours) - Number(a.yours));
  const resting = (/** @type {() => void} */ close) =>
    html`<${Rest} campaign=${campaign} party=${party} onClose=${close} />`;
  const actions =
    campaign.rules &&
    html`${party.some(canRest) && html`<${DialogButton} label="Rest">${resting}<//>`}
    <${Add} campaign=${campaign} kind="character" class=${party.length ? "" : "primary"} />`;
  const empty = campaign.isGm
    ? "A character lasts from fight to fight, and so do the wounds."
    : "Your seat plays no character.";
  return html`<div class="halves campaign">
    <div class="stack">
      <${Present} campaign=${campaign} hasParty=${party.length > 0} />
      <${Panel} title="Party" actions=${actions}>
        <${Members} campaign=${campaign} members=${ownFirst} empty=${empty} />
        ${campaign.rules &&
        party.length > 0 &&
        !campaign.state.seats.length &&
        html`<p class="hint">
          Nobody plays them yet. <a href=${linkTo({ ...campaign.place, view: "table" })}>Invite the players</a>.
        </p>`}
      <//>
      <${RosterPanel} campaign=${campaign} isEmpty=${!members.length} />
    </div>
    <${BetweenFights} campaign=${campaign} characters=${members} />
  </div>`;
}

/** @param {Props} props */
export function BestiaryTab({ campaign, members }) {
  const empty = "A creature is a pattern: a fight takes as many copies as you like. Players never see this list.";
  const adding = campaign.rules && html`<${Add} campaign=${campaign} kind="creature" class="primary" />`;
  return html`<div class="stack narrow campaign">
    <${Panel} title="Bestiary" actions=${adding}>
      <${Members} campaign=${campaign} members=${members.filter(({ kind }) => kind === "creature")} empty=${empty} />
    <//>
    <${RosterPanel} campaign=${campaign} isEmpty=${!members.length} />
  </div>`;
}

/** @param {{ campaign: CampaignTable, kind: Character["kind"] }} props others go to the button */
const Add = ({ campaign, kind, ...attributes }) =>
  html`<${DialogButton} label="Add a ${kind}" ...${attributes}>
    ${(/** @type {() => void} */ close) => html`<${EditCharacter} campaign=${campaign} kind=${kind} onClose=${close} />`}
  <//>`;

/** @param {Props & { empty: string }} props */
function Members({ campaign, members, empty }) {
  const { sought, box } = useSearch();
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  if (!members.length) return html`<p class="hint">${empty}</p>`;
  const names = namesOf(members);
  const hasSides = members.some(({ side }) => side !== members[0].side);
  const found = members.filter(({ name }) => name.toLowerCase().includes(sought.toLowerCase()));
  const rows = found
    .slice(0, shown)
    .map(
      (member) =>
        html`<${Member} key=${member.id} name=${names.get(member.id)} ...${{ campaign, member, hasSides }} />`,
    );
  return html`${(members.length >= SEARCHED_FROM || sought) && box}
    ${found.length ? html`<ul class="rows members">${rows}</ul>` : html`<p class="hint">Nobody has that name.</p>`}
    ${found.length > shown &&
    html`<button type="button" onClick=${() => setShown(shown + SHOWN_AT_ONCE)}>Show more</button>`}`;
}

/** @param {{ campaign: CampaignTable, member: Character, name: string, hasSides: boolean }} props */
function Member({ campaign, member, name, hasSides }) {
  const { id, kind, hp, max_hp, bruises, conditions, counters, fight } = member;
  const players = campaign.state.seats.filter(({ characters }) => characters.includes(id)).map((seat) => seat.name);
  const facts = [
    players.length && `Played by ${listed(players)}`,
    hasSides && title(member.side),
    member.shown_as && `Shown as ${member.shown_as}`,
    member.hidden && "Hidden",
    bruises && counted(bruises, "bruise"),
    ...Object.entries(counters).map(([counter, count]) => `${title(counter)} ${count}`),
  ];
  const opener = (/** @type {string} */ label, /** @type {Function} */ Opened) =>
    html`<${DialogButton} label=${label} class="quiet">
      ${(/** @type {() => void} */ close) => html`<${Opened} campaign=${campaign} character=${member} onClose=${close} />`}
    <//>`;
  const isCharacter = kind === "character";
  const badges = (conditions.includes("dead") ? ["dead"] : conditions).map(
    (it) => html` <${Badge} tone=${it === "dead" ? "bad" : "warn"}>${title(wordFor(campaign.ruleset, it))}<//>`,
  );
  const gauge = { value: hp, max: max_hp, optimum: max_hp, low: max_hp / 2, high: max_hp - 0.5 };
  return html`<li aria-label=${name}>
    <div class="who">
      <p><strong>${name}</strong> ${badges}</p>
      <small>${facts.filter(Boolean).join(" · ")}</small>
    </div>
    <div class="standing-hp">
      ${fight ? html`<${Badge} tone="accent">In a fight<//>` : html`<span>${isCharacter && `${hp} / `}${max_hp} HP</span>`}
      ${isCharacter && !fight && html`<meter aria-hidden="true" ...${gauge} />`}
    </div>
    ${campaign.rules
      ? html`<div class="tools">
          ${opener("Edit", EditCharacter)} ${isCharacter && !fight && opener("Health", EditHealth)}
          ${!fight && opener("Remove", Removing)}
        </div>`
      : opener("Sheet", Sheet)}
  </li>`;
}

/** @param {{ campaign: CampaignTable, character: Character, onClose: () => void }} props */
const Sheet = ({ campaign, character: { name, sheet }, onClose }) =>
  html`<${Dialog} title="${name}'s sheet" onClose=${onClose}>
    <${SheetFacts} fields=${campaign.ruleset.forms.sheet} sheet=${sheet} />
  <//>`;

/** @param {{ campaign: CampaignTable, character: Character, onClose: () => void }} props */
const Removing = ({ campaign, character: { id, name }, onClose }) =>
  html`<${FormDialog} title="Remove ${name}" verb="Remove" danger onSend=${() => campaign.campaign.removeCharacter(id)}
    done="Removed ${name}." onClose=${onClose}>
    <p>${name} leaves the campaign for good. Past fights stay as they were.</p>
  <//>`;
