// A combat's screen: the masthead, and the tab that the address names.

import { here, linkTo } from "./address.js";
import { chartsView } from "./charts/view.js";
import { playView } from "./play/view.js";
import { reviewView } from "./review/view.js";
import { tableView } from "./setup/view.js";
import { badge, fill, h } from "./ui/dom.js";
import { frame } from "./ui/frame.js";
import { redraw } from "./ui/regions.js";
import { title } from "./ui/words.js";

/** @import { Table } from "./table.js" */
/** @import { View } from "./types.js" */

/** @type {Record<string, (table: Table) => View>} */
const TABS = { play: playView, review: reviewView, charts: chartsView, table: tableView };

/** @param {Table} table */
export function combatScreen(table) {
  const tabs = h("nav", { class: "tabs", "aria-label": "Views" });
  const connection = h("span", { role: "status" });
  const content = h("div");
  /**
   * Tabs are kept, so that a look at another costs no half-made declaration.
   *
   * @type {Record<string, View>}
   */
  const views = {};

  function update() {
    const { name, open_dispute_count } = table.state;
    const asked = table.asked.length;
    const current = tabAt(here());
    /** @type {Record<string, number>} */
    const waiting = { play: current === "play" ? 0 : asked, review: open_dispute_count };
    document.title = `${asked ? "● " : ""}${name} · Clashlog`;
    redraw(tabs, [current, waiting], () =>
      Object.keys(TABS).map((view) => {
        const link = {
          href: table.link({ view }),
          "aria-label": title(view),
          "aria-current": view === current && "page",
        };
        return h("a", link, title(view), waiting[view] > 0 && badge(waiting[view], "accent"));
      }),
    );
    const view = (views[current] ??= TABS[current](table));
    if (view.element.parentNode !== content) scrollTo(0, 0);
    fill(content, view.element);
    view.update();
  }

  table.combat.on("state", update);
  table.combat.on("connection", (now) =>
    fill(connection, now === "live" ? badge("Live", "good") : badge(`${title(now)}…`, "warn")),
  );
  update();
  const back = table.within && h("a", { href: linkTo({ campaign: table.within.id, view: "party" }) }, "Campaign");
  const end = h("div", { class: "end" }, back, connection, badge(table.role));
  return { element: frame([h("h1", {}, table.state.name), tabs, end], content), update };
}

/** @param {ReturnType<typeof here>} place */
function tabAt({ view, round, contest }) {
  if (view && Object.hasOwn(TABS, view)) return view;
  return round || contest ? "review" : "play";
}
