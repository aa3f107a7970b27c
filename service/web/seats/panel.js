// The seats of a fight or a campaign: who plays whom, and each player's link.

import { useDraft } from "../../shared/model/draft.js";
import { DialogButton, FormDialog } from "../../shared/ui/dialog.js";
import { TextField, Ticks } from "../../shared/ui/fields.js";
import { Panel } from "../../shared/ui/parts.js";
import { listed } from "../../shared/ui/words.js";
import { html, useState } from "../../shared/vendor/preact.js";
import { keepSeats } from "../keyring.js";
import { SeatLink } from "./link.js";

/** @import { Campaign, Combat } from "../../clashlog.js" */
/** @import { Children } from "../../shared/vendor/preact.js" */

/**
 * A seat that `isLent` is a campaign's, in one of its fights.
 *
 * @typedef {{ id: string, name: string, fighters: readonly string[], isLent?: boolean }} Seat
 */

/**
 * What the panel needs of a fight or a campaign.
 *
 * @typedef {object} Host
 * @property {{ isGm: boolean, canWrite: boolean, state: { seq: number, viewer: string } }} table
 * @property {Combat | Campaign} log
 * @property {Campaign} [lender] the campaign whose seats are lent, if the token reaches it
 * @property {"combatants" | "characters"} field what its requests call a seat's fighters
 * @property {Seat[]} seats
 * @property {Map<string, string>} names each fighter's, by id
 */

/** @param {{ host: Host, invite?: string, children?: Children }} props `invite` labels the button that adds a seat */
export function Seats({ host, invite = "Invite a player", children }) {
  const { table, seats, names } = host;
  const [linked, showLink] = useState(/** @type {Seat | null} */ (null));
  const manages = table.isGm && table.canWrite;
  const issuerOf = (/** @type {Seat} */ seat) => (seat.isLent ? host.lender : host.log);

  /** @param {Seat} seat */
  function row(seat) {
    const plays = listed(seat.fighters.flatMap((id) => names.get(id) ?? []));
    const changing = (/** @type {() => void} */ close) =>
      html`<${SeatForm} host=${host} seat=${seat} onClose=${close} />`;
    const revoking = (/** @type {() => void} */ close) =>
      html`<${Revoking} host=${host} seat=${seat} onClose=${close} />`;
    return html`<li key=${seat.id} aria-label=${seat.name}>
      <div class="who">
        <strong>${seat.name}${seat.id === table.state.viewer && " (you)"}</strong>
        <small>${plays ? `Plays ${plays}` : "Watches"}</small>
      </div>
      ${manages &&
      html`<div class="tools">
        ${!seat.isLent &&
        html`<${DialogButton} label="Change" class="quiet">${changing}<//>
        <${DialogButton} label="Revoke" class="quiet">${revoking}<//>`}
        ${issuerOf(seat) &&
        html`<button type="button" aria-haspopup="dialog" onClick=${() => showLink(seat)}>Show link</button>`}
      </div>`}
    </li>`;
  }

  const inviting = (/** @type {() => void} */ close) =>
    html`<${SeatForm} host=${host} title=${invite} onSeated=${showLink} onClose=${close} />`;
  const nobody = manages
    ? "Nobody is seated yet. Each player gets a link and a QR code of their own."
    : "Nobody is seated.";
  return html`<${Panel} title="Seats" actions=${manages && html`<${DialogButton} label=${invite}>${inviting}<//>`}>
    ${seats.length ? html`<ul class="rows">${seats.map(row)}</ul>` : html`<p class="hint">${nobody}</p>`} ${children}
    ${linked &&
    html`<${SeatLink} key=${linked.id} log=${issuerOf(linked)} seat=${linked}
      seq=${table.state.seq} onClose=${() => showLink(null)} />`}
  <//>`;
}

/** @param {{ host: Host, seat?: Seat, title?: string, onSeated?: (seat: Seat) => void, onClose: () => void }} props */
function SeatForm({
  host: { log, field, seats, names },
  seat,
  title = `Change the seat of ${seat?.name}`,
  onSeated,
  onClose,
}) {
  const draft = useDraft(`${log.id}/seat/${seat?.id ?? "new"}`, {
    name: seat?.name ?? "",
    fighters: [...(seat?.fighters ?? [])],
  });
  const { name } = draft.value;
  const fighters = draft.value.fighters.filter((id) => names.has(id) || seat?.fighters.includes(id));
  async function send() {
    if (seat) await log.changeSeat(seat.id, { name, [field]: fighters });
    else {
      const added = await log.addSeat(name, fighters);
      keepSeats(log.id, [added]);
      onSeated?.({ id: added.id, name, fighters });
    }
    draft.clear();
  }
  const players = new Map(seats.flatMap((it) => (it.id === seat?.id ? [] : it.fighters.map((id) => [id, it.name]))));
  const choices = [...names].map(([id, fighter]) => [
    id,
    players.has(id) ? `${fighter} (played by ${players.get(id)})` : fighter,
  ]);
  const dialog = {
    title,
    onClose,
    verb: seat ? "Save" : "Make a link",
    done: seat && "Saved. The link stays the same.",
  };
  return html`<${FormDialog} ...${dialog} onSend=${send}>
    <${TextField} label="Player's name" required ...${draft.field("name")} />
    ${names.size > 0 && html`<${Ticks} label="Plays" choices=${choices} ...${draft.field("fighters")} name=${field} />`}
    <p class="hint">
      With nobody to play, the seat only watches. A seat learns the secrets of those that it plays, past ones too.
    </p>
  <//>`;
}

/** @param {{ host: Host, seat: Seat, onClose: () => void }} props */
const Revoking = ({ host, seat: { id, name }, onClose }) =>
  html`<${FormDialog} title="Revoke the seat of ${name}" verb="Revoke" danger onSend=${() => host.log.revokeSeat(id)}
    done="${name}'s link no longer works." onClose=${onClose}>
    <p>The link stops working at once. The seat's fighters stay, and you play them.</p>
  <//>`;
