// A slider over the whole log, with a mark where each round starts and hatching over what was undone.

import { fill, h } from "../ui/dom.js";

/** @import { Reply } from "../types.js" */

const FIRST = 2; // before `opened` there is no state
const MAX_MARKS = 16;

/** @param {(seq: number) => void} moved */
export function scrubber(moved) {
  const slider = h("input", {
    type: "range",
    min: FIRST,
    disabled: true, // until there is a timeline to move along
    "aria-label": "Timeline",
    oninput: () => moved(slider.valueAsNumber),
  });
  const track = h("div", { class: "track", "aria-hidden": true });

  /** @param {Reply<"timeline">} timeline */
  function draw({ seq: last, legs, undos }) {
    const along = (/** @type {number} */ seq) => Math.max(0, seq - FIRST) / Math.max(1, last - FIRST);
    const starts = legs.filter(({ round }, index) => round > 0 && round !== legs[index - 1]?.round);
    const every = Math.ceil(starts.length / MAX_MARKS);
    slider.max = String(last);
    slider.disabled = false;
    fill(
      track,
      undos.map(({ to, seq }) => h("i", { class: "void", "--from": along(to), "--to": along(seq) })),
      starts
        .filter((_, index) => index % every === 0)
        .map(({ seq, round }) => h("span", { "--from": along(seq) }, round)),
    );
  }

  /**
   * @param {number} seq
   * @param {string} spoken
   */
  function show(seq, spoken) {
    slider.valueAsNumber = seq;
    slider.setAttribute("aria-valuetext", spoken);
  }

  return { element: h("div", { class: "scrubber" }, track, slider), draw, show };
}
