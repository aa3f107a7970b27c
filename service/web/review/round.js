// A round as it was played, phase by phase, with the play that was undone below it.

import { ActionButton } from "../../shared/ui/action.js";
import { SelectField } from "../../shared/ui/fields.js";
import { copy } from "../../shared/ui/hand-over.js";
import { Badge, Fold } from "../../shared/ui/parts.js";
import { counted } from "../../shared/ui/words.js";
import { html, useEffect, useMemo, useRef, useState } from "../../shared/vendor/preact.js";
import { publicLink } from "../address.js";
import { AmendDialog } from "./amending.js";
import { ContestCard } from "./contest.js";
import { DisputeDialog } from "./disputes.js";
import { contestantsIn, itemsOf, rollsOf } from "./reading.js";
import { UndoToDialog } from "./undo-to.js";
import { WhatIfDialog } from "./what-if/dialog.js";

/** @import { Contest, Line, Phase } from "../../shared/types.js" */
/** @import { Moment } from "./moment.js" */
/** @import { Item } from "./reading.js" */
/** @import { Review, Roll, ToldRound } from "./types.js" */

/** @typedef {{ review: Review, round: ToldRound, moment: Moment }} Props */

/** With more fighters than this in a round's contests, it can be narrowed to one of them. */
const MAX_UNFILTERED = 4;
/** A phase without a contest is folded away if it has more lines than this, as initiative has in a crowd. */
const MAX_UNFOLDED = 12;

/** @param {Props} props */
export function RoundStory({ review, round, moment }) {
  const { table, acts, judges, open } = review;
  const { round: number, phases, voided } = round;
  const name = number ? `Round ${number}` : "Before the fight";
  const rolls = useMemo(() => rollsOf(round), [round]);
  const contestants = useMemo(() => contestantsIn(round), [round]);
  const [chosen, choose] = useState("");
  const only = contestants.some(([id]) => id === chosen) ? chosen : "";
  const standing = phases.filter(({ lines }) => lines.length);
  const isPlayed = number > 0 && standing.length > 0;
  const draw = (/** @type {Phase} */ phase) =>
    html`<${PhaseStory} key=${phase.phase} ...${{ review, round, moment, phase, rolls, only }} />`;
  const undone = voided.map(
    ({ undo, phases }) =>
      html`<section class="stack undone" key=${undo.seq} aria-label="Undone">
        <p><strong>Undone by ${undo.by_name}</strong>${undo.reason && html`: <q>${undo.reason}</q>`}</p>
        ${phases.map(draw)}
      </section>`,
  );
  return html`<section class="stack round" aria-label=${name}>
    <div class="spread">
      <h2>${name}</h2>
      <div class="row">
        ${isPlayed && judges &&
        html`<button type="button" onClick=${() => open(WhatIfDialog, { round: number })}>What if…</button>`}
        ${isPlayed && acts && table.isOpen &&
        html`<button type="button" onClick=${() => open(DisputeDialog, { subject: { round: number }, name: `round ${number}` })}>
          Dispute this round
        </button>`}
        <${CopyLink} review=${review} place=${{ round: number }} />
      </div>
    </div>
    ${contestants.length > MAX_UNFILTERED &&
    html`<${SelectField} label="Only the contests of" choices=${[["", "Everyone"], ...contestants]}
      value=${only} onValue=${choose} />`}
    ${standing.length ? standing.map(draw) : html`<p class="hint">Nothing has happened in it so far.</p>`} ${undone}
  </section>`;
}

/** @param {Props & { phase: Phase, rolls: Map<number, Roll>, only: string }} props `only` is a fighter, or empty */
function PhaseStory({ review, round, moment, phase, rolls, only }) {
  const { table, judges, open } = review;
  const all = useMemo(() => itemsOf(phase), [phase]);
  const items = only ? all.filter(({ contest }) => contest?.attacker === only || contest?.defender === only) : all;
  if (!items.length) return null;
  const mayUndo = judges && table.isOpen && phase.step !== null && round.phases.includes(phase);
  const undo = () => open(UndoToDialog, { round: phase.round, phase: phase.phase });
  const entries = items.map((item) => {
    const { line, contest, end } = item;
    const marks = {
      isAhead: line.seq > moment.seq,
      isCurrent: moment.isPicked && end === moment.seq,
      isLinked: Boolean(contest) && contest?.id === moment.contest,
    };
    return html`<${Entry} key=${line.seq} ...${{ review, round, item }} roll=${rolls.get(line.seq)} ...${marks} />`;
  });
  const telling = html`<ol class="telling">${entries}</ol>`;
  const isLong = !phase.contests.length && items.length > MAX_UNFOLDED;
  const summary = `${counted(items.length, "line")}, with no contest`;
  const isUnderWay = moment.isPicked && phase.first <= moment.seq && moment.seq <= phase.last;
  return html`<div class="phase">
    ${phase.round > 0 &&
    html`<div class="spread">
      <h3 class="eyebrow">Phase ${phase.phase}</h3>
      ${mayUndo && html`<button type="button" class="quiet" onClick=${undo}>Undo to here</button>`}
    </div>`}
    ${isLong ? html`<${Fold} summary=${summary} open=${isUnderWay}>${telling}<//>` : telling}
  </div>`;
}

/**
 * @param {{ review: Review, round: ToldRound, item: Item, roll?: Roll, isAhead: boolean, isCurrent: boolean,
 *   isLinked: boolean }} props
 */
function Entry({ review, round, item, roll, isAhead, isCurrent, isLinked }) {
  const { line, contest } = item;
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    if (isLinked) element.current?.querySelector("article")?.focus({ preventScroll: true });
    if (isLinked || isCurrent) element.current?.scrollIntoView({ block: "nearest" });
  }, [isLinked, isCurrent]);
  // The slider draws every entry again, and a large fight has hundreds.
  const content = useMemo(() => {
    const tools = roll && html`<${RollTools} review=${review} round=${round} roll=${roll} />`;
    if (!contest) return html`<${Sentence} line=${line} />${tools}`;
    return html`<${ContestCard} table=${review.table} contest=${contest}>
      <${ContestTools} review=${review} round=${round} contest=${contest} />
    <//>`;
  }, [item, review]);
  return html`<li ref=${element} class=${isCurrent || isLinked ? "current" : ""} inert=${isAhead}>${content}</li>`;
}

/** @param {{ line: Line }} props */
const Sentence = ({ line: { type, text, voided } }) =>
  html`<span data-type=${type}>${voided ? html`<del>${text}</del>` : text}</span>`;

/** @type {(label: string, onClick: () => void) => unknown} */
const tool = (label, onClick) => html`<button type="button" class="quiet link" onClick=${onClick}>${label}</button>`;

/** @param {{ review: Review, round: ToldRound, contest: Contest }} props */
function ContestTools({ review, round, contest }) {
  const { table, acts, judges, open } = review;
  const { id, voided, attacker_name, defender_name } = contest;
  const amendable = contest.rolls.filter((roll) => roll.amendable);
  const dispute = { subject: { contest: id }, name: `${attacker_name} against ${defender_name}` };
  const isDisputed = round.disputes.some((it) => it.contest === id && !it.ruling);
  return html`${isDisputed && html`<${Badge} tone="warn">Disputed<//>`}
    ${acts && amendable.length > 0 && tool("Amend", () => open(AmendDialog, { round: round.round, rolls: amendable }))}
    ${judges && !voided && round.round > 0 && tool("What if…", () => open(WhatIfDialog, { round: round.round, contest: id }))}
    ${acts && !voided && table.isOpen && tool("Dispute", () => open(DisputeDialog, dispute))}
    <${CopyLink} review=${review} place=${{ round: round.round, contest: id }} class="quiet link" />`;
}

/** @param {{ review: Review, round: ToldRound, roll: Roll }} props */
function RollTools({ review: { table, acts, open }, round, roll }) {
  const dispute = { subject: { roll: roll.seq }, name: `${roll.name}'s roll` };
  return html`${acts && roll.amendable && tool("Amend", () => open(AmendDialog, { round: round.round, rolls: [roll] }))}
  ${acts && table.isOpen && "total" in roll && tool("Dispute", () => open(DisputeDialog, dispute))}`;
}

/** @param {{ review: Review, place: { round: number, contest?: string } }} props */
function CopyLink({ review: { table }, place, ...attributes }) {
  const press = () => copy(publicLink({ ...table.place, view: "review", ...place }));
  const done = "Copied. Whoever opens it sees it from his own seat.";
  return html`<${ActionButton} onPress=${press} done=${done} ...${attributes}>Copy link<//>`;
}
