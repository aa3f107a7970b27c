// A line for each fighter, round by round.

import { h, svg } from "../ui/dom.js";

/** @typedef {{ name: string, hue: string, values: (number | null)[] }} Series */

const [WIDTH, HEIGHT] = [420, 210];
const MARGIN = { left: 30, right: 14, top: 10, bottom: 24 };
const MAX_LABELS = 10;
const MAX_DOTTED = 30;

/**
 * @param {string} label
 * @param {number[]} rounds
 * @param {Series[]} series
 */
export function lineChart(label, rounds, series) {
  const highest = Math.max(4, ...series.map(({ values }) => Math.max(...values.map(Number))));
  const step = roundStep(highest / 4);
  const levels = Array.from({ length: Math.ceil(highest / step) + 1 }, (_, index) => index * step);
  const x = scale(rounds.at(-1) || 1, MARGIN.left, WIDTH - MARGIN.right);
  const y = scale(levels.at(-1) ?? 1, HEIGHT - MARGIN.bottom, MARGIN.top);
  const every = Math.ceil(rounds.length / MAX_LABELS);

  const across = levels.flatMap((level) => [
    svg("line", { x1: MARGIN.left, x2: WIDTH - MARGIN.right, y1: y(level), y2: y(level) }),
    svg("text", { x: MARGIN.left - 6, y: y(level) + 3.5, "text-anchor": "end" }, level),
  ]);
  const along = rounds
    .filter((_, index) => index % every === 0)
    .map((round) => svg("text", { x: x(round), y: HEIGHT - 6, "text-anchor": "middle" }, round || "start"));

  const lines = series.map(({ name, hue, values }) => {
    // Where a value is unknown the line breaks: it never guesses.
    const moves = values.map((value, index) =>
      value === null ? "" : `${values[index - 1] == null ? "M" : "L"}${x(rounds[index])} ${y(value)}`,
    );
    const dots = values.map((value, index) => {
      if (value === null || rounds.length > MAX_DOTTED) return null;
      return svg(
        "circle",
        { cx: x(rounds[index]), cy: y(value), r: 3 },
        svg("title", {}, `${name}, round ${rounds[index]}: ${value}`),
      );
    });
    return svg("g", { "--hue": hue }, svg("path", { d: moves.join("") }), dots);
  });

  const legend = series.map(({ name, hue, values }) => h("li", { "--hue": hue }, name, " ", h("b", {}, values.at(-1))));
  return h(
    "figure",
    { class: "stack" },
    svg(
      "svg",
      { class: "lines", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      across,
      along,
      lines,
    ),
    h("ul", { class: "legend" }, legend),
  );
}

/**
 * Maps 0…most onto from…to.
 *
 * @param {number} most
 * @param {number} from
 * @param {number} to
 */
const scale = (most, from, to) => (/** @type {number} */ value) => from + ((to - from) * value) / most;

/**
 * The least of 1, 2, 5, 10, 20… that is at least `rough`.
 *
 * @param {number} rough
 */
function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}
