// The whole story, phase by phase with the newest first.

import { Loaded } from "../../ui/load.js";
import { Panel } from "../../ui/parts.js";
import { html, useMemo } from "../../vendor/preact.js";

/** @import { Children } from "../../vendor/preact.js" */
/** @import { Story, Stretch, Told } from "./load.js" */

/** @param {{ story: Story, actions?: Children }} props */
export function StoryPanel({ story, actions }) {
  const told = (/** @type {Stretch} */ { events, isWhole }) =>
    html`<div class="stack ${story.isBehind ? "behind" : ""}">
      ${chaptersOf(events).map((lines) => html`<${Chapter} key=${lines[0].seq} lines=${lines} />`)}
      ${!events.length && isWhole && html`<p class="hint">What happens will be told here.</p>`}
      ${!isWhole && html`<button type="button" onClick=${story.reachBack}>Earlier in the story</button>`}
    </div>`;
  return html`<${Panel} title="Story" class="story" actions=${actions}><${Loaded} from=${story}>${told}<//><//>`;
}

/**
 * The runs of events that share a phase, newest first. Outside any round, each event is a run of its own.
 *
 * @param {Told[]} events
 */
function chaptersOf(events) {
  /** @type {Told[][]} */
  const chapters = [];
  for (const event of events.filter(({ type }) => type !== "round_began")) {
    const chapter = chapters.at(-1);
    if (chapter && event.round && headingOf(chapter[0]) === headingOf(event)) chapter.push(event);
    else chapters.push([event]);
  }
  return chapters.reverse();
}

/** @param {Told} event */
const headingOf = ({ round, phase }) => `Round ${round} · Phase ${Math.max(phase, 1)}`;

/** @param {{ lines: Told[] }} props */
const Chapter = ({ lines }) =>
  useMemo(
    () =>
      html`<div class="chapter">
        ${lines[0].round > 0 && html`<h3 class="eyebrow">${headingOf(lines[0])}</h3>`}
        <ol>
          ${lines.map(({ seq, type, sentence, voided }) => html`<li key=${seq} data-type=${type}>${voided ? html`<del>${sentence}</del>` : sentence}</li>`)}
        </ol>
      </div>`,
    [lines[0], lines.length],
  );
