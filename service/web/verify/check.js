// Checks the viewer's own log in the browser, and puts the verifier's report in plain words.

import { counted, listed } from "../../shared/ui/words.js";
import { receiptsOf } from "./receipts.js";

/** @import { Campaign, Clashlog, Combat } from "../../clashlog.js" */
/** @import { Report } from "../../verifier/index.js" */

/** @typedef {"passed" | "partial" | "failed"} Status */
/** @typedef {{ status: Status, claim: string, details: string[] }} Finding */
/** @typedef {Awaited<ReturnType<typeof check>>} Outcome */

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeStyle: "short" });
const BY_HAND = {
  undo: "undo",
  correction: "correction",
  table_dice: "hand-thrown roll",
  undone_roll: "undone roll",
};

/**
 * @param {Clashlog} client
 * @param {Combat | Campaign} log
 */
export async function check(client, log) {
  // Read before the export, since a receipt that comes later would not be in it.
  const kept = receiptsOf(log.id);
  /** @type {[typeof import("../../verifier/index.js"), string, { items: { key: string, current: boolean }[] }]} */
  const [{ verify }, file, keys] = await Promise.all([
    import("../../verifier/index.js"),
    log.request("GET", "export"),
    client.request("GET", "/v1/signing-keys"),
  ]);
  /** @type {string | undefined} */
  const checkpoint = JSON.parse(file.slice(0, file.indexOf("\n"))).checkpoint;
  const signers = checkpoint ? keys.items.map(({ key }) => key) : [];
  const report = await verify(file, { receipts: kept.map(({ receipt }) => receipt), signers });
  const findings = findingsIn(report, kept[0]?.at);
  return {
    file,
    checkpoint,
    key: keys.items.find(({ current }) => current)?.key,
    events: report.events,
    withheld: report.withheld,
    findings,
    verdict: verdictOn(findings),
    byHand: byHand(report),
    byHandSeqs: new Set(report.interventions.map(({ seq }) => seq)),
  };
}

/** @type {(report: Report, firstSeen?: number) => Finding[]} */
function findingsIn({ checks: { chain, receipt, dice, signature } }, firstSeen) {
  /** @type {(check: Report["checks"]["chain"] | undefined, claims: Partial<Record<Status, string>>) => Finding} */
  function finding(check, claims) {
    const status = !check || check.status === "skipped" ? "partial" : check.status;
    const details = check?.status === "failed" ? [check.summary] : (check?.limits ?? []);
    return { status, claim: claims[status] ?? "", details };
  }
  const whole = finding(chain, {
    passed: "The log is whole: no event in it has been changed or taken out.",
    failed: "The log is broken.",
  });
  if (whole.status === "failed") return [whole];
  return [
    whole,
    finding(receipt.status === "failed" ? { ...receipt, summary: "The service may have gone back to a backup. Ask whoever runs it." } : receipt, {
      passed: `It has not been rewritten since this browser first saw it, on ${WHEN.format(firstSeen)}.`,
      partial: "This browser has no receipt for it yet, so it cannot tell whether the log was rewritten earlier.",
      failed: "It is not the log that you watched: it disagrees with a receipt that this browser kept.",
    }),
    finding(dice, {
      passed: "The server did not choose the dice. Each of its rolls that you can see follows from a seed that was fixed beforehand.",
      partial: "Not all the dice can be checked.",
      failed: "The dice are not those that the seed gives.",
    }),
    finding(signature, {
      passed: "The service has signed it, and so cannot disown it later.",
      partial: "The service has not signed all of it.",
      failed: "Its signature is wrong.",
    }),
  ];
}

/** @type {(findings: Finding[]) => { status: Status, words: string }} */
function verdictOn(findings) {
  const has = (/** @type {Status} */ sought) => findings.some(({ status }) => status === sought);
  if (has("failed")) return { status: "failed", words: "Not sound" };
  return has("partial") ? { status: "partial", words: "Sound, as far as it can be checked" } : { status: "passed", words: "Sound" };
}

/** @param {Report} report */
function byHand({ interventions }) {
  const counts = Object.entries(BY_HAND).flatMap(([kind, noun]) => {
    const { length } = interventions.filter((it) => it.kind === kind);
    return length ? counted(length, noun) : [];
  });
  return counts.length ? `Done by hand, and so resting on somebody's word: ${listed(counts)}.` : "Nothing that you can see was done by hand.";
}

/**
 * The outcome as plain text, with what another person needs to hold the service to it.
 *
 * @param {string} name the fight's or the campaign's
 * @param {Outcome} outcome
 */
export function forChat(name, { verdict, events, findings, byHand, key, checkpoint }) {
  const marks = { passed: "✓", partial: "?", failed: "✗" };
  const lines = findings.map(({ status, claim, details }) => [marks[status], claim, ...details].join(" "));
  const report = [`${name}, ${counted(events, "event")}: ${verdict.words}`, ...lines, byHand].join("\n");
  return checkpoint ? `${report}\n\nThe service's key: ${key}\n\n${checkpoint}` : report;
}
