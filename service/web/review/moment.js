// Which moment of the fight is on show. The address names a round or a contest, and the slider a moment within that.

import { useLoad } from "../../shared/ui/load.js";
import { useState } from "../../shared/vendor/preact.js";
import { here, settleAt } from "../address.js";

/** @import { Contest } from "../../shared/types.js" */
/** @import { Review, Timeline } from "./types.js" */

/**
 * @typedef {object} Moment
 * @property {number} seq
 * @property {number} round
 * @property {boolean} isPresent whether it follows play
 * @property {boolean} isPicked whether it was chosen within its round, and is not just that round's end
 * @property {boolean} isUndone
 * @property {string} [contest] the one that the address points at
 * @property {string} [missing] says that the address names something that is not there
 * @property {(seq: number) => void} moveTo
 * @property {(round: number) => void} turnTo
 */

export const FIRST = 2; // before the fight is opened there is no state

/** @type {(timeline: Timeline, seq: number) => number} */
const roundAt = ({ legs }, seq) => legs.findLast((leg) => leg.seq <= seq)?.round ?? 0;

/** @type {(timeline: Timeline, seq: number) => boolean} */
const isUndone = ({ undos }, seq) => undos.some((undo) => undo.to < seq && seq < undo.seq);

/**
 * Where a round begins in the play that stands.
 *
 * @type {(timeline: Timeline, round: number) => number | undefined}
 */
export function startOf(timeline, round) {
  const start = timeline.legs.find((leg) => leg.round === round && !isUndone(timeline, leg.seq));
  return start && Math.max(start.seq, FIRST);
}

/**
 * Where a round was last played to.
 *
 * @type {(timeline: Timeline, round: number) => number | undefined}
 */
export function endOf({ legs, seq }, round) {
  const index = legs.findLastIndex((leg) => leg.round === round);
  return index < 0 ? undefined : (legs[index + 1]?.seq ?? seq + 1) - 1;
}

/**
 * The moment on show, once it is known.
 *
 * @type {(review: Review, timeline: Timeline) => Moment | undefined}
 */
export function useMoment({ table, seat }, timeline) {
  const address = here();
  const { contest } = address;
  const [picked, pick] = useState({ address: {}, seq: 0 });
  const linked = useLoad(
    /** @returns {Promise<Contest | null>} */
    async (signal) =>
      contest ? table.combat.request("GET", `contests/${encodeURIComponent(contest)}`, { query: { as: seat }, signal }) : null,
    [contest, seat],
  );
  if (contest && !linked.data && !linked.error) return undefined;

  /** @param {number} seq */
  function moveTo(seq) {
    const round = seq < timeline.seq ? String(roundAt(timeline, seq)) : undefined;
    if (round !== here().round || here().contest) settleAt({ ...table.place, view: "review", round });
    pick({ address: round ? here() : {}, seq });
  }

  /** @param {number} round */
  function turnTo(round) {
    settleAt({ ...table.place, view: "review", round: endOf(timeline, round) === timeline.seq ? undefined : round });
    scrollTo(0, 0);
  }

  const isPicked = picked.address === address;
  const named = linked.data?.round ?? address.round;
  const chosen = isPicked ? picked.seq : named === undefined ? undefined : endOf(timeline, Number(named));
  const seq = chosen ?? timeline.seq;
  const lacksContest = Object(linked.error).status === 404 && "The contest that this link names is not in this view.";
  const lacksRound = named !== undefined && chosen === undefined && `Round ${named} has not been played.`;
  return {
    seq,
    round: roundAt(timeline, seq),
    isPresent: seq === timeline.seq,
    isPicked,
    isUndone: isUndone(timeline, seq),
    contest,
    missing: lacksContest || lacksRound || undefined,
    moveTo,
    turnTo,
  };
}
