// The form of verify.html, into which `npm run generate` bundles it with the verifier.

import { Unreadable, verify } from "../js/verifier/index.js";
import { counted, figure } from "../js/verifier/report.js";

/** @import { Report } from "../js/verifier/index.js" */

const form = document.forms[0];
const output = /** @type {HTMLElement} */ (document.getElementById("report"));

/** @param {string} tag @param {(string | Node)[]} children */
function element(tag, children, className = "") {
  const made = Object.assign(document.createElement(tag), { className });
  for (const child of children) made.append(child);
  return made;
}

/** @param {FormData} fields */
function evidenceIn(fields) {
  const [signers, receipts, checkpoints] = ["signers", "receipts", "checkpoints"].map((name) =>
    String(fields.get(name)).trim(),
  );
  return {
    signers: signers.match(/[^\s",]+\+[^\s",]+/g) ?? (signers ? [signers] : []),
    receipts: receipts.match(/[^\s,]+/g) ?? [],
    checkpoints: checkpoints.split(/(?=clashlog checkpoint)/).filter(Boolean),
  };
}

/** @param {Report} report */
function conclusion({ sound, checks }) {
  if (!sound) return element("h2", ["Not sound"], "failed");
  const isVouchedFor =
    checks.signature?.status === "passed" || (checks.receipt.status === "passed" && checks.receipt.limits.length === 0);
  if (isVouchedFor && checks.dice.status === "passed") return element("h2", ["Sound"], "passed");
  return element("h2", ["Sound, as far as it could be checked"], "partial");
}

/** @param {Report} report */
function shown(report) {
  const whose =
    report.view === "gm" ? "the full log" : `seat ${report.view}'s log, ${figure(report.withheld)} withheld`;
  const verdicts = Object.entries(report.checks).flatMap(([name, { status, summary, limits }]) => [
    element("dt", [`${name}: ${status}`], status),
    ...[summary, ...limits].map((text) => element("dd", [text])),
  ]);
  const parts = [
    conclusion(report),
    element("p", [`Combat ${report.combat} (${report.ruleset}): ${counted(report.events, "event")}, ${whose}.`]),
    element("dl", verdicts),
  ];
  if (!report.checks.signature) {
    parts.push(
      element("p", [report.has_checkpoint ? "Give a signing key to check its signature." : "It is unsigned."]),
    );
  }
  if (report.interventions.length > 0) {
    const items = report.interventions.map(({ seq, text }) => element("li", [`Event ${seq}: ${text}`]));
    parts.push(element("h3", ["Done by hand"]), element("ul", items));
  }
  return parts;
}

form.addEventListener("input", () => output.replaceChildren()); // a verdict never stands beside another file
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = new FormData(form);
  output.replaceChildren(element("p", ["Checking…"]));
  try {
    output.replaceChildren(...shown(await verify(/** @type {File} */ (fields.get("log")), evidenceIn(fields))));
  } catch (error) {
    output.replaceChildren(
      element("h2", ["It could not be checked"], "failed"),
      element("p", [/** @type {Error} */ (error).message]),
    );
    if (!(error instanceof Unreadable)) throw error;
  }
  output.scrollIntoView();
});
