// A line for each fighter, round by round.

import { html, useState } from "../../shared/vendor/preact.js";

/** @typedef {{ name: string, look: Record<string, string>, values: (number | null)[] }} Series */

const [WIDTH, HEIGHT] = [420, 230];
const [LEFT, RIGHT, TOP, BOTTOM] = [46, WIDTH - 14, 10, HEIGHT - 40];
const MAX_LABELS = 10;
const MAX_DOTS = 200;

/** @param {{ label: string, unit: string, rounds: number[], series: Series[] }} props */
export function LineChart({ label, unit, rounds, series }) {
  const [picked, pick] = useState(/** @type {string | null} */ (null));
  const highest = Math.max(4, ...series.map(({ values }) => Math.max(...values.map(Number))));
  const lowest = Math.min(0, ...series.map(({ values }) => Math.min(...values.map(Number))));
  const levels = levelsOver(lowest, highest);
  const x = scale(0, rounds.at(-1) || 1, LEFT, RIGHT);
  const y = scale(levels[0], levels[levels.length - 1], BOTTOM, TOP);
  const every = Math.ceil(rounds.length / MAX_LABELS);
  const isDotted = rounds.length * series.length <= MAX_DOTS;

  const lines = series.map(({ name, look, values }) => {
    // Where a value is unknown the line breaks: it never guesses.
    const moves = values.map((value, at) => (value === null ? "" : `${values[at - 1] == null ? "M" : "L"}${x(rounds[at])} ${y(value)}`));
    const dot = (/** @type {number | null} */ value, /** @type {number} */ at) =>
      value !== null && html`<circle cx=${x(rounds[at])} cy=${y(value)} r="3"><title>${name}, round ${rounds[at]}: ${value}</title></circle>`;
    return html`<g key=${name} style=${look} opacity=${picked && picked !== name ? 0.12 : 1}>
      <path d=${moves.join("")} />${isDotted && values.map(dot)}
    </g>`;
  });
  const legend = series.map(
    ({ name, look, values }) =>
      html`<li key=${name}>
        <button type="button" class="quiet" aria-pressed=${picked === name} onClick=${() => pick(picked === name ? null : name)}>
          <svg viewBox="0 0 20 6" style=${look} aria-hidden="true"><path d="M1 3H19" /></svg>${name} <b>${values.at(-1)}</b>
        </button>
      </li>`,
  );
  return html`<figure class="stack lines">
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label=${label}>
      ${levels.map((level) => html`<line x1=${LEFT} x2=${RIGHT} y1=${y(level)} y2=${y(level)} /><text x=${LEFT - 6} y=${y(level) + 4} text-anchor="end">${level}</text>`)}
      ${rounds.map((round, at) => at % every === 0 && html`<text x=${x(round)} y=${BOTTOM + 17} text-anchor="middle">${round || "Start"}</text>`)}
      <text x=${(LEFT + RIGHT) / 2} y=${HEIGHT - 4} text-anchor="middle">Round</text>
      <text transform="translate(11 ${(TOP + BOTTOM) / 2}) rotate(-90)" text-anchor="middle">${unit}</text>
      ${lines}
    </svg>
    <ul class="legend">${legend}</ul>
  </figure>`;
}

/** @type {(least: number, most: number, from: number, to: number) => (value: number) => number} */
const scale = (least, most, from, to) => (value) => from + ((to - from) * (value - least)) / (most - least);

/**
 * About five round figures that span a range, in steps of 1, 2, 5, 10, 20…
 *
 * @type {(lowest: number, highest: number) => number[]}
 */
function levelsOver(lowest, highest) {
  const rough = (highest - lowest) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(lowest / step);
  return Array.from({ length: Math.ceil(highest / step) - first + 1 }, (_, index) => (first + index) * step);
}
