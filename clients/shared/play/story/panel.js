// The whole story, phase by phase with the newest first.

import { Loaded } from "../../ui/load.js";
import { Panel } from "../../ui/parts.js";
import { html, useMemo, useState } from "../../vendor/preact.js";

/** @import { Children } from "../../vendor/preact.js" */
/** @import { Story, Stretch, Told } from "./load.js" */

/** Whole phases are shown until there are this many lines, so that a long evening does not slow the page. */
const FIRST_LINES = 200;

/** @typedef {(round: number) => string} LinkTo the address at which a round is reviewed */

/** @param {{ story: Story, actions?: Children, linkTo?: LinkTo }} props */
export function StoryPanel({ story, actions, linkTo }) {
  const [room, setRoom] = useState(FIRST_LINES);
  const chapters = useMemo(() => chaptersOf(story.data?.events ?? []), [story.data]);
  let lineCount = 0;
  const shown = chapters.filter((lines) => (lineCount += lines.length) - lines.length < room);
  function showEarlier() {
    const wider = 2 * Math.max(room, shown.flat().length);
    if (lineCount < wider) story.reachBack();
    setRoom(wider);
  }
  const told = (/** @type {Stretch} */ { isWhole }) =>
    html`<div class="chapters ${story.isBehind ? "behind" : ""}">
      ${shown.map((lines) => html`<${Chapter} key=${lines[0].seq} lines=${lines} linkTo=${linkTo} />`)}
      ${!shown.length && isWhole && html`<p class="hint">What happens will be told here.</p>`}
      ${
        (!isWhole || shown.length < chapters.length) &&
        html`<button type="button" onClick=${showEarlier}>Earlier in the story</button>`
      }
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

/** @param {{ lines: Told[], linkTo?: LinkTo }} props */
function Chapter({ lines, linkTo }) {
  const [first] = lines;
  /** @param {Told} event */
  const line = ({ seq, type, sentence, voided }) =>
    html`<li key=${seq} data-type=${type}>${voided ? html`<del>${sentence}</del>` : sentence}</li>`;
  function draw() {
    const heading = linkTo ? html`<a href=${linkTo(first.round)}>${headingOf(first)}</a>` : headingOf(first);
    return html`<div class="chapter">
      ${first.round > 0 && html`<h3 class="eyebrow">${heading}</h3>`}
      <ol>${lines.map(line)}</ol>
    </div>`;
  }
  return useMemo(draw, [first, lines.length]);
}
