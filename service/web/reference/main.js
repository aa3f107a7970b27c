// The API reference, drawn from the service's own OpenAPI document.

import { badge, fill, h, hint, panel } from "../ui/dom.js";
import { field, text } from "../ui/forms.js";
import { frame } from "../ui/frame.js";
import { title } from "../ui/words.js";
import { prose, shape } from "./schema.js";

/** @typedef {import("./schema.js").Schema} Json */

/** @type {Record<string, string>} */
const TONES = { get: "good", post: "accent", delete: "bad" };

const { info, paths, components } = await (await fetch("/openapi.json")).json();
const operations = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(/** @type {Json} */ (methods)).map(([method, operation]) => ({ ...operation, method, path })),
);
const entries = new Map(operations.map((operation) => [operation, entry(operation)]));

/** @param {Json} operation */
function entry(operation) {
  const { method, path, summary, operationId } = operation;
  const body = h("div", { class: "stack" });
  const head = h("summary", {}, badge(method.toUpperCase(), TONES[method]), h("code", {}, path), prose(summary));
  const element = h(
    "details",
    { class: "operation", id: operationId, open: location.hash === `#${operationId}` },
    head,
    body,
  );
  element.ontoggle = () => {
    if (element.open) history.replaceState(null, "", `#${operationId}`);
    if (!body.hasChildNodes()) fill(body, ...particulars(operation));
  };
  return element;
}

/** @param {Json} operation */
function particulars({ description, parameters = [], requestBody, responses }) {
  /** @type {(heading: string, schema: Json) => HTMLElement} */
  const part = (heading, schema) =>
    h("div", {}, h("h3", { class: "eyebrow" }, heading), shape(schema, components.schemas));
  /** @type {(heading: string, message?: Json) => HTMLElement[]} */
  const contents = (heading, message) =>
    Object.entries(message?.content ?? {}).map(([type, { schema }]) => part(`${heading} · ${type}`, schema ?? {}));
  const places = ["path", "query", "header"].map((place) => {
    const given = /** @type {Json[]} */ (parameters).filter((it) => it.in === place);
    const properties = Object.fromEntries(given.map(({ name, schema }) => [name, schema]));
    return (
      given.length > 0 && part(place, { properties, required: given.filter((it) => it.required).map((it) => it.name) })
    );
  });
  const statuses = Object.keys(responses);
  return [
    prose(description),
    places,
    contents("Body", requestBody),
    statuses.filter((status) => status < "400").flatMap((status) => contents(`Answer ${status}`, responses[status])),
    hint(`Refusals: ${statuses.filter((status) => status >= "400").join(", ")}.`),
  ];
}

const [sought, list] = [text({ type: "search" }), h("div", { class: "stack" })];

function search() {
  const wanted = sought.value.trim().toLowerCase();
  const found = operations.filter(({ method, path, summary }) =>
    `${method} ${path} ${summary}`.toLowerCase().includes(wanted),
  );
  const groups = [...new Set(found.map(({ tags }) => tags[0]))].map((tag) =>
    panel(
      title(tag),
      h(
        "div",
        {},
        found.filter(({ tags }) => tags[0] === tag).map((it) => entries.get(it)),
      ),
    ),
  );
  fill(list, groups.length ? groups : hint("No route matches."));
}

sought.oninput = search;
search();
const refusal = h(
  "details",
  {},
  h("summary", {}, "The shape of a refusal"),
  shape(components.schemas.Problem, components.schemas),
);
const content = h(
  "div",
  { class: "stack narrow" },
  h("h1", {}, `API reference, ${info.version}`),
  prose(info.description),
  refusal,
  field("Find a route", sought),
  list,
);
document.body.append(frame(h("div", { class: "end" }, h("a", { href: "/openapi.json" }, "openapi.json")), content));
document.getElementById(location.hash.slice(1))?.scrollIntoView();
