// Moving through the fight: a slider over the whole log, steps from one happening to the next, and a replay.

import { html, useEffect, useMemo, useState } from "../../shared/vendor/preact.js";
import { FIRST, endOf, startOf } from "./moment.js";
import { itemsOf } from "./reading.js";

/** @import { Moment } from "./moment.js" */
/** @import { Timeline, ToldRound } from "./types.js" */

const MAX_MARKS = 12;
const BEAT_MS = 1200;

/** @param {{ timeline: Timeline, moment: Moment, rounds?: ToldRound[], spoken: string }} props */
export function Transport({ timeline, moment, rounds, spoken }) {
  const { seq, round, isPresent, moveTo, turnTo } = moment;
  const [isReplaying, setReplaying] = useState(false);
  const stops = useMemo(() => rounds?.flatMap(({ phases }) => phases.flatMap(itemsOf).map(({ end }) => end)), [rounds]);
  const later = stops?.filter((stop) => stop > seq) ?? [];
  const earlier = stops?.filter((stop) => stop < seq) ?? [];
  const next = later.length ? Math.min(...later) : (startOf(timeline, round + 1) ?? timeline.seq);
  const previous = earlier.length ? Math.max(...earlier) : endOf(timeline, round - 1);

  useEffect(() => {
    if (!isReplaying || !stops) return;
    if (isPresent) return setReplaying(false);
    const timer = setTimeout(() => moveTo(next), BEAT_MS);
    return () => clearTimeout(timer);
  }, [isReplaying, seq, next, !stops]);

  function replay() {
    const isAtEnd = isPresent || seq === endOf(timeline, round);
    if (!isReplaying && isAtEnd) moveTo(startOf(timeline, rounds?.[0].round ?? round) ?? FIRST);
    setReplaying(!isReplaying);
  }

  /** @type {(to: number, move?: (to: number) => void) => void} */
  function jump(to, move = moveTo) {
    setReplaying(false);
    move(to);
  }

  /** @type {(sign: string, label: string, disabled: boolean, onClick: () => void) => unknown} */
  const control = (sign, label, disabled, onClick) =>
    html`<button type="button" aria-label=${label} title=${label} disabled=${disabled} onClick=${onClick}>${sign}</button>`;
  /** @type {(sign: string, label: string, to: number | undefined) => unknown} */
  const step = (sign, label, to = seq) => control(sign, label, !stops || to === seq, () => jump(to));
  /** @type {(sign: string, label: string, to: number) => unknown} */
  const turn = (sign, label, to) => control(sign, label, !endOf(timeline, to), () => jump(to, turnTo));
  const onInput = (/** @type {{ currentTarget: HTMLInputElement }} */ event) => jump(event.currentTarget.valueAsNumber);
  return html`<div class="transport">
    <div class="row">
      ${turn("«", "The round before", round - 1)} ${step("‹", "Step back", previous)}
      <button type="button" class="replay" onClick=${replay}>${isReplaying ? "Pause" : "Replay"}</button>
      ${step("›", "Step on", next)} ${turn("»", "The round after", round + 1)}
      <button type="button" disabled=${isPresent} onClick=${() => jump(timeline.seq)}>Now</button>
    </div>
    <div class="scrubber">
      <${Track} timeline=${timeline} />
      <input type="range" aria-label="Timeline" aria-valuetext=${spoken}
        min=${FIRST} max=${timeline.seq} value=${seq} onInput=${onInput} />
    </div>
  </div>`;
}

/**
 * A mark where each round starts, and hatching over what was undone.
 *
 * @param {{ timeline: Timeline }} props
 */
function Track({ timeline: { seq: last, legs, undos } }) {
  const along = (/** @type {number} */ seq) => Math.max(0, seq - FIRST) / Math.max(1, last - FIRST);
  const starts = legs.filter(({ round }, index) => round > (legs[index - 1]?.round ?? 0));
  const every = Math.ceil(starts.length / MAX_MARKS);
  return html`<div class="track" aria-hidden="true">
    ${undos.map(({ to, seq }) => html`<i style=${{ "--from": along(to), "--to": along(seq) }} />`)}
    ${starts.map(({ seq, round }, index) => index % every === 0 && html`<span style=${{ "--from": along(seq) }}>${round}</span>`)}
  </div>`;
}
