// How often each face of a die came up.

import { Badge } from "../../shared/ui/parts.js";
import { counted } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";

/** @import { Schemas } from "../../shared/types.js" */

const MAX_LABELS = 20;

/** @param {{ die: Schemas["DieStats"] }} props */
export function Histogram({ die: { source, sides, counts, fairness } }) {
  const { throws, needed, verdict } = fairness;
  const tallest = Math.max(...counts);
  const [tone, finding] = {
    fair: ["good", "Looks fair"],
    suspect: ["bad", "Suspect"],
    too_few: ["", `Needs ${needed} throws to judge`],
  }[verdict];
  const name = `d${sides}, ${source === "table" ? "at the table" : "the server's"}`;
  const tally = counts.map((count, index) => `${index + 1}: ${counted(count, "time")}`);
  const every = sides > MAX_LABELS ? Math.ceil(sides / 10) : 1;
  const bars = counts.map(
    (count, index) => html`<span style=${{ "--share": count / tallest }} title=${tally[index]}>${(index + 1) % every === 0 && index + 1}</span>`,
  );
  return html`<figure>
    <figcaption class="spread">
      <span><strong>${name}</strong> <small>${counted(throws, "throw")}</small></span><${Badge} tone=${tone}>${finding}<//>
    </figcaption>
    <div class="plot" role="img" aria-label="${name}. ${tally.join(", ")}">
      <small class="up">Times</small>
      <small class="levels"><span>${tallest}</span><span>0</span></small>
      <div class="histogram" style=${{ "--fair": throws / sides / tallest }}>${bars}</div>
      <small class="along">Face</small>
    </div>
  </figure>`;
}
