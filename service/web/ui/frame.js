// What stands round every screen.

import { button, h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {Child} heading what follows the brand in the masthead
 * @param {Child} content
 */
export function frame(heading, content) {
  const main = h("main", { tabindex: -1 }, content);
  const logo = h("img", { src: "web/icon.svg", alt: "", width: 26, height: 26 });
  const brand = h("a", { class: "brand", href: "/#", "aria-label": "Clashlog" }, logo, h("span", {}, "Clashlog"));
  const skip = button("Skip to the content", () => main.focus(), { class: "skip" });
  return h("div", {}, skip, h("header", { class: "masthead" }, brand, heading), main);
}
