// The one place that sends. Each intent has one idempotency key, and is sent with it until the service answers.

import { Clashlog, ClashlogError, Unavailable, WrongMoment } from "../../clashlog.js";
import { signal } from "../vendor/preact.js";
import { recall, store } from "./storage.js";

/** @import { Method, RequestOptions } from "../../js/types.js" */

/** The service's address, which has a path if it is served under one. */
export const SERVICE = new URL("../..", import.meta.url).href;

/** How many intents have been without an answer for so long that the user should be told. */
export const overdue = signal(0);

const OVERDUE_MS = 3000;
const TRY_MS = 20_000;
const UNANSWERED = "unanswered";

/**
 * The keys of the intents that were under way when this tab was last reloaded, by route. Whether they were
 * carried out is unknown, so the next request on each route goes under the same key.
 *
 * @type {Record<string, string>}
 */
const inherited = recall("sessionStorage", UNANSWERED) ?? {};

/**
 * The intents under way, by their whole request.
 *
 * @type {Map<string, { route: string, key: string, answer: Promise<unknown> }>}
 */
const underWay = new Map();

let lastSentAt = -Infinity;

/** @param {number} time as an event's `timeStamp` */
export const hasSentSince = (time) => lastSentAt >= time;

/** A client whose writes happen once, however often they are pressed and however many answers are lost. */
export class Sender extends Clashlog {
  /** @param {string} token */
  constructor(token) {
    super({ url: SERVICE, token, retries: 3, timeout: TRY_MS, shortAnswers: true });
    this.token = token;
  }

  /** @type {(method: Method, path: string, options?: RequestOptions) => Promise<any>} */
  request(method, path, options = {}) {
    if (onlyAsks(method, path, options)) return super.request(method, path, options);
    lastSentAt = performance.now();
    const route = `${method} ${path}`;
    const whole = JSON.stringify([route, options.query, options.body]);
    const twin = underWay.get(whole);
    if (twin) return twin.answer;

    const key = inherited[route] ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
    delete inherited[route];
    const answer = this.#insist(method, path, { ...options, idempotencyKey: key }).finally(() => {
      underWay.delete(whole);
      rememberKeys();
    });
    underWay.set(whole, { route, key, answer });
    rememberKeys();
    return answer;
  }

  /** @type {(method: Method, path: string, options: RequestOptions) => Promise<unknown>} */
  async #insist(method, path, options) {
    let isOverdue = false;
    const timer = setTimeout(() => {
      isOverdue = true;
      overdue.value++;
    }, OVERDUE_MS);
    try {
      for (;;) {
        try {
          return await super.request(method, path, options);
        } catch (error) {
          if (error instanceof ClashlogError && error.code === "idempotency_key_reused") throw alreadyDone();
          if (!(error instanceof Unavailable)) throw error;
        }
      }
    } finally {
      clearTimeout(timer);
      if (isOverdue) overdue.value--;
    }
  }
}

/**
 * Whether a request stores nothing, and so needs no key and no insisting.
 *
 * @type {(method: Method, path: string, options: RequestOptions) => boolean}
 */
function onlyAsks(method, path, { query, body }) {
  const isPreview = path.endsWith("/what-if") && !Object(body).apply;
  return method === "GET" || /\/(dice|odds|qr|sheet-checks)$/.test(path) || Boolean(query?.dry_run) || isPreview;
}

function rememberKeys() {
  const keys = [...underWay.values()].map(({ route, key }) => [route, key]);
  store("sessionStorage", UNANSWERED, { ...inherited, ...Object.fromEntries(keys) });
}

function alreadyDone() {
  const detail = "What you sent before the page was reloaded did go through. If you want this as well, send it again.";
  return new WrongMoment(409, { code: "already_done", detail });
}
