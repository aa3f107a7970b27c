// The Review tab: any moment of the fight, through any seat's eyes, and the round that it lies in.

import { momentOf } from "../../shared/play/describe.js";
import { Roster } from "../../shared/play/fighter.js";
import { SelectField } from "../../shared/ui/fields.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { Badge } from "../../shared/ui/parts.js";
import { html, useMemo, useState } from "../../shared/vendor/preact.js";
import { BranchDialog } from "./branch.js";
import { Disputes } from "./disputes.js";
import { useMoment } from "./moment.js";
import { fetchRound } from "./reading.js";
import { RoundStory } from "./round.js";
import { Transport } from "./transport.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { State } from "../../shared/types.js" */
/** @import { Children } from "../../shared/vendor/preact.js" */
/** @import { Moment } from "./moment.js" */
/** @import { Review, Timeline, ToldRound } from "./types.js" */

/** @param {{ table: Table }} props */
export function ReviewTab({ table }) {
  const [eyes, setEyes] = useState("");
  const [dialog, setDialog] = useState(/** @type {Children} */ (null));
  const { seats, seq } = table.state;
  const seat = seats.find(({ id }) => id === eyes);
  const acts = table.canWrite && !seat;
  const review = useMemo(
    /** @returns {Review} */
    () => ({
      table,
      seat: seat?.id,
      acts,
      judges: acts && table.isGm,
      open: (Dialog, props) => setDialog(html`<${Dialog} table=${table} onClose=${() => setDialog(null)} ...${props} />`),
    }),
    [table, seat?.id, acts],
  );
  // Every seat's timeline has the same rounds and undos.
  const timeline = useLoad((signal) => table.combat.request("GET", "timeline", { signal }), [table], seq);
  const viewers = [["", "Game master"], ...seats.map(({ id, name }) => [id, name])];
  const menu =
    table.isGm &&
    seats.length > 0 &&
    html`<${SelectField} label="As seen by" choices=${viewers} value=${seat?.id ?? ""} onValue=${setEyes} />`;
  const banner =
    seat &&
    html`<p class="through-seat" role="status">
      This is all that <strong>${seat.name}</strong> sees. Your own tools are put away.
    </p>`;
  const draw = (/** @type {Timeline} */ timeline) => html`<${AtMoment} ...${{ review, timeline, menu, banner }} />`;
  return html`<${Loaded} from=${timeline}>${draw}<//>${dialog}`;
}

/** @typedef {{ review: Review, timeline: Timeline, menu: Children, banner: Children }} Props */

/** @param {Props} props */
function AtMoment(props) {
  const moment = useMoment(props.review, props.timeline);
  return moment ? html`<${Screen} ...${props} moment=${moment} />` : html`<p class="hint loading">Loading…</p>`;
}

/** @param {Props & { moment: Moment }} props */
function Screen({ review, timeline, moment, menu, banner }) {
  const { table, seat } = review;
  const { seq, isPresent, isUndone, missing } = moment;
  const then = useLoad(
    /** @returns {Promise<State>} */
    (signal) => table.combat.request("GET", "", { query: { at: seq, as: seat }, signal }),
    [review],
    seq,
  );
  const rounds = useRounds(review, timeline, moment);
  const heading = then.data ? momentOf(then.data) : `Round ${moment.round}`;
  const branch = () => review.open(BranchDialog, { seq });
  const fighters = (/** @type {State} */ state) => html`<${Roster} table=${table.asOf(state)} fighters=${state.combatants} />`;
  const story = (/** @type {ToldRound[]} */ told) =>
    told.map((round) => html`<${RoundStory} key=${round.round} review=${review} round=${round} moment=${moment} />`);
  return html`<div class="review">
    <div class="panel head">
      <div class="spread">
        <div class="row standing">
          <h2>${heading}</h2>
          ${isPresent && html`<${Badge} tone="good">Now<//>`} ${isUndone && html`<${Badge} tone="bad">Since undone<//>`}
        </div>
        <div class="row eyes">
          ${menu}${review.judges && html`<button type="button" onClick=${branch}>Branch off here</button>`}
        </div>
      </div>
      <${Transport} timeline=${timeline} moment=${moment} rounds=${rounds.data} spoken=${heading} />
      ${banner}
    </div>
    <div class="then" role="group" aria-label="At that moment" tabindex="0"><${Loaded} from=${then}>${fighters}<//></div>
    <div class="stack">
      ${missing && html`<p class="problem" role="alert">${missing}</p>`}
      <${Disputes} review=${review} />
      <${Loaded} from=${rounds}>${story}<//>
    </div>
  </div>`;
}

/**
 * The round of the moment. While the present round has no contest, the one before comes with it.
 *
 * @param {Review} review
 * @param {Timeline} timeline
 * @param {Moment} moment
 */
function useRounds(review, timeline, { round: number, isPresent }) {
  const { table, seat } = review;
  /** @param {AbortSignal} signal */
  async function read(signal) {
    const round = await fetchRound(table, number, { seat, signal });
    const isFresh = !round.phases.some(({ contests }) => contests.length) && !round.voided.length;
    return isPresent && isFresh && number > 1 ? [await fetchRound(table, number - 1, { seat, signal }), round] : [round];
  }
  // An earlier round changes only by an undo, a dispute or the end of the fight.
  const { round: latest, status, open_dispute_count: disputes } = table.state;
  const version = number >= latest ? timeline.seq : [timeline.undos.length, timeline.redo, disputes, status];
  return useLoad(read, [review, number], `${version}/${isPresent}`);
}
