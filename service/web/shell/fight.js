// A fight's screen: its tabs, and the one that the address names.

import { Badge } from "../../shared/ui/parts.js";
import { title } from "../../shared/ui/words.js";
import { html, useEffect } from "../../shared/vendor/preact.js";
import { here, linkTo } from "../address.js";
import { ChartsTab } from "../charts/tab.js";
import { PlayTab } from "../play/tab.js";
import { ReviewTab } from "../review/tab.js";
import { TableTab } from "../seats/tab.js";
import { VerifyTab } from "../verify/tab.js";
import { Frame } from "./frame.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Address } from "../address.js" */

const TABS = { play: PlayTab, review: ReviewTab, charts: ChartsTab, verify: VerifyTab, table: TableTab };

/** @param {{ table: Table }} props */
export function FightScreen({ table }) {
  const current = tabAt(here());
  useEffect(() => scrollTo(0, 0), [current]);
  const asked = table.asked.length;
  /** @type {Record<string, number>} */
  const waiting = { play: current === "play" ? 0 : asked, review: table.state.open_dispute_count };
  const tabs = Object.keys(TABS).map((view) => {
    return {
      label: title(view),
      href: linkTo({ ...table.place, view }),
      current: view === current,
      waiting: waiting[view],
    };
  });
  const { within } = table;
  // A player who lingers in a closed fight may be asked for a roll in the campaign.
  const askedThere = within?.seat ? within.state.prompts.length : 0;
  const back =
    within &&
    html`<a href=${linkTo({ ...within.place, view: "party" })}>
      Campaign${askedThere > 0 && html`${" "}<${Badge} tone="accent">${askedThere}<//>`}
    </a>`;
  const end = html`${back}<${Badge}>${table.role}<//>`;
  return html`<${Frame} title=${table.state.name} calls=${asked + askedThere > 0} tabs=${tabs} end=${end}>
    <${TABS[current]} table=${table} />
  <//>`;
}

/** @param {Address} address */
function tabAt({ view, round, contest }) {
  if (view && Object.hasOwn(TABS, view)) return /** @type {keyof typeof TABS} */ (view);
  return round || contest ? "review" : "play";
}
