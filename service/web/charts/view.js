// The Charts tab.

import { h } from "../ui/dom.js";
import { simulationPanel } from "./simulation.js";

/** @param {import("../table.js").Table} table @returns {import("../types.js").View} */
export function chartsView(table) {
  const simulation = table.isGm && simulationPanel(table);
  return { element: h("div", { class: "stack" }, simulation), update() {} };
}
