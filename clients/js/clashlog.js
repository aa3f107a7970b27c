/**
 * The Clashlog client, for browsers and Node 20+.
 *
 *     const combat = new Clashlog({ url, token }).combat();
 *     combat.on("state", draw);
 *     combat.follow();
 *     await combat.declare(combat.state.prompts[0], [{ type: "attack", target: "bjorn" }]);
 */

/** @import * as T from "./types.js" */

/** The service refused. `code` is stable; `message` is fit to show to a player. */
export class ClashlogError extends Error {
  name = "ClashlogError";

  /**
   * @param {number} status
   * @param {{ code?: string, detail?: string, field?: string | null, rule?: string | null,
   *   errors?: T.Schemas["RosterRemark"][] }} problem
   */
  constructor(status, problem) {
    super(problem.detail ?? `The service answered with status ${status}.`);
    this.status = status;
    this.code = problem.code ?? "unexpected_answer";
    this.field = problem.field ?? null;
    this.rule = problem.rule ?? null;
    this.errors = problem.errors ?? [];
    /** The seconds that the service asked us to wait. */
    this.retryAfter = 0;
    /** Send this again with the same command, and it is carried out once at most. */
    this.idempotencyKey = /** @type {string | null} */ (null);
  }
}

/** 400, 413: the request cannot be read. */
export class Malformed extends ClashlogError {
  name = "Malformed";
}

/** 401: the token is wrong, or has been revoked. */
export class Unauthorized extends ClashlogError {
  name = "Unauthorized";
}

/** 403: this token may not do that. */
export class Forbidden extends ClashlogError {
  name = "Forbidden";
}

/** 404: there is no such thing, or this token may not know of it. */
export class Missing extends ClashlogError {
  name = "Missing";
}

/** 409: the prompt is stale, or the combat is not ready for this. */
export class WrongMoment extends ClashlogError {
  name = "WrongMoment";
}

/** 422: not allowed. `rule` names the rule, where one refused. */
export class Illegal extends ClashlogError {
  name = "Illegal";
}

/** No answer came (status 0), or the service is busy or away. A command may have been carried out. */
export class Unavailable extends ClashlogError {
  name = "Unavailable";
}

/** @type {Record<number, typeof ClashlogError>} */
const ERRORS = {
  400: Malformed,
  401: Unauthorized,
  403: Forbidden,
  404: Missing,
  409: WrongMoment,
  413: Malformed,
  422: Illegal,
  429: Unavailable,
  502: Unavailable,
  503: Unavailable,
  504: Unavailable,
};

/** Commands whose state no feed of this combat brings: it is another combat's, or the feed ends. */
const ANSWERED_IN_FULL = ["fork", "next", "gm-token"];
/** Milliseconds for the feed to bring a command's state, after which it is fetched. */
const FEED_PATIENCE = 1000;

/** A service, as the holder of one token reaches it. */
export class Clashlog {
  #token;
  #retries;
  #timeout;
  #fetch;

  /** @param {T.ClientOptions} options */
  constructor({ url = globalThis.location?.origin, token, retries = 5, timeout = 30_000, shortAnswers = false, fetch }) {
    if (!url || !/^https?:\/\//i.test(url)) throw new TypeError("Clashlog needs a `url` that starts with http(s)://.");
    if (!/^[!-~]+$/.test(token?.trim() ?? "")) throw new TypeError("Clashlog needs a `token` of plain ASCII.");
    this.url = url.replace(/\/+$/, "");
    this.shortAnswers = shortAnswers;
    this.#token = token.trim();
    this.#retries = retries;
    this.#timeout = timeout;
    this.#fetch = fetch ?? globalThis.fetch.bind(globalThis);
  }

  /**
   * Call any route. JSON comes back parsed, anything else as text. Each try of a command carries the
   * same idempotency key, so trying again is safe.
   *
   * @param {T.Method} method
   * @param {string} path such as `/v1/rulesets`
   * @param {T.RequestOptions} [options]
   * @returns {Promise<any>}
   */
  async request(method, path, { idempotencyKey, signal, ...options } = {}) {
    const key = method === "GET" ? undefined : (idempotencyKey ?? randomKey());
    for (let attempt = 0; ; attempt++) {
      const watchdog = new Watchdog(this.#timeout, signal);
      try {
        const response = await this.send(method, path, { ...options, idempotencyKey: key, signal: watchdog.signal });
        const text = await response.text().catch(noAnswer);
        return text && /\bjson\s*(;|$)/.test(response.headers.get("Content-Type") ?? "") ? JSON.parse(text) : text;
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof ClashlogError) error.idempotencyKey = key ?? null;
        if (!(error instanceof Unavailable) || attempt >= this.#retries) throw error;
        await backOff(attempt, error.retryAfter, signal);
      } finally {
        watchdog.stop();
      }
    }
  }

  /**
   * One try, for a caller that wants the `Response`. A refusal is still thrown.
   *
   * @param {T.Method} method
   * @param {string} path
   * @param {T.RequestOptions} [options]
   */
  async send(method, path, { body, query = {}, idempotencyKey, short, signal } = {}) {
    const url = new URL(this.url + path);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
    }
    const headers = new Headers({ Authorization: `Bearer ${this.#token}` });
    if (idempotencyKey) headers.set("Idempotency-Key", idempotencyKey);
    if (short) headers.set("Prefer", "return=minimal");
    const verbatim = body === undefined || body instanceof Blob;
    if (!verbatim) headers.set("Content-Type", "application/json");
    const request = { method, headers, signal, body: verbatim ? body : JSON.stringify(body) };
    const response = await this.#fetch(url, request).catch(noAnswer);
    if (response.ok) return response;
    const problem = await response.json().catch(() => null);
    const error = new (ERRORS[response.status] ?? ClashlogError)(response.status, problem ?? {});
    error.retryAfter = Number(response.headers.get("Retry-After")) || 0;
    throw error;
  }

  /**
   * What this client's token is, and which address links to the service should have.
   *
   * @returns {Promise<T.Schemas["CallerView"]>}
   */
  caller() {
    return this.request("GET", "/v1/caller");
  }

  /**
   * @param {T.Encounter} encounter
   * @returns {Promise<T.Opening>}
   */
  open(encounter) {
    return this.request("POST", "/v1/combats", { body: encounter });
  }

  /**
   * @param {T.Query} [query]
   * @returns {Promise<T.CombatList>}
   */
  combats(query) {
    return this.request("GET", "/v1/combats", { query });
  }

  /**
   * @param {string} name
   * @returns {Promise<T.Ruleset>}
   */
  ruleset(name) {
    return this.request("GET", `/v1/rulesets/${encodeURIComponent(name)}`);
  }

  /**
   * What is wrong with a sheet, which may be half made. Nothing is stored.
   *
   * @param {string} ruleset
   * @param {Record<string, unknown>} sheet
   * @returns {Promise<T.Schemas["SheetCheck"]>}
   */
  checkSheet(ruleset, sheet) {
    return this.request("POST", `/v1/rulesets/${encodeURIComponent(ruleset)}/sheet-checks`, { body: { sheet } });
  }

  /**
   * The exact odds of a dice expression. Nothing is rolled.
   *
   * @param {string} expression
   * @param {Record<string, unknown>} [values] The numbers for its `@` names.
   * @returns {Promise<T.Schemas["DiceOdds"]>}
   */
  diceOdds(expression, values) {
    return this.request("POST", "/v1/dice", { body: { expression, values } });
  }

  /**
   * Starts to simulate an `encounter` or a `combat`, for a number of `runs` or to a `precision`.
   *
   * @param {Record<string, unknown>} request
   * @returns {Promise<T.Schemas["Simulation"]>}
   */
  simulate(request) {
    return this.request("POST", "/v1/simulations", { body: request });
  }

  /**
   * A simulation's progress, and at the end its `result`.
   *
   * @param {string} id
   * @returns {Promise<T.Schemas["Simulation"]>}
   */
  simulation(id) {
    return this.request("GET", `/v1/simulations/${encodeURIComponent(id)}`);
  }

  /** @param {string} [id] A game master's or a seat's token names its own combat. */
  combat(id = /^(.+)\.[^.]+$/.exec(this.#token)?.[1]) {
    if (!id || id.startsWith("campaign-")) throw new TypeError("This token is not of one combat: pass the combat's id.");
    return new Combat(this, id);
  }

  /** @type {(campaign: T.Schemas["NewCampaign"]) => Promise<T.Schemas["CampaignCreated"]>} */
  createCampaign(campaign) {
    return this.request("POST", "/v1/campaigns", { body: campaign });
  }

  /** @type {(query?: T.Query) => Promise<T.Schemas["CampaignPage"]>} */
  campaigns(query) {
    return this.request("GET", "/v1/campaigns", { query });
  }

  /** @param {string} [id] A campaign's own tokens name it. */
  campaign(id = /^(campaign-.+)\.[^.]+$/.exec(this.#token)?.[1]) {
    if (!id) throw new TypeError("This token is not of one campaign: pass the campaign's id.");
    return new Campaign(this, id);
  }
}

/** One campaign. Its fights are `Combat`s, reached with the same token. */
export class Campaign {
  /** The newest that the feed has brought. */
  state = /** @type {T.CampaignState | null} */ (null);
  #client;
  #path;
  #news = new News();
  /** @type {Map<string, { combat: Combat, news: News }>} */
  #fights = new Map();

  /**
   * @param {Clashlog} client
   * @param {string} id
   */
  constructor(client, id) {
    this.id = id;
    this.#client = client;
    this.#path = `/v1/campaigns/${encodeURIComponent(id)}`;
    this.#news.on("connection", (now) => this.#fights.forEach(({ news }) => news.setConnection(now)));
  }

  get connection() {
    return this.#news.connection;
  }

  /**
   * Listen for `state`, `events`, `receipt`, `combat`, `connection`, `reset` or `error`.
   *
   * @template {keyof T.CampaignNews} K
   * @param {K} kind
   * @param {(news: T.CampaignNews[K]) => void} listener
   * @returns {() => void} stops listening
   */
  on(kind, listener) {
    return this.#news.on(kind, listener);
  }

  /**
   * One of its fights, the same object each time. While the campaign is followed, it needs no feed of its own.
   *
   * @param {string} id
   */
  combat(id) {
    return this.#fight(id).combat;
  }

  /**
   * Follow the campaign and its fights on one connection, reconnecting for as long as it takes.
   * Each fight is told as `combat` before its own listeners hear anything.
   *
   * @param {T.CampaignFollowOptions} [options]
   * @returns {() => void} stops following
   */
  follow({ history = true, silence = 45_000 } = {}) {
    /** @type {string | undefined} */
    let after;
    const met = new Set();
    return this.#news.follow(this.#client, `${this.#path}/stream`, silence, () => {
      // Events wait for the next message that is not one, and the cursor moves only once they are told.
      /** @type {T.CombatEvent[][]} */
      const [own, ofFight] = [[], []];
      const hear = (/** @type {Message} */ { kind, id, data }) => {
        if (kind === "message") own.push(data);
        else if (kind === "combat_event") ofFight.push(data.event);
        else if (id) {
          const [events, fightEvents] = [own.splice(0), ofFight.splice(0)];
          after = id;
          if (events.length) this.#news.tell("events", events);
          if (data.combat && !met.has(data.combat)) {
            met.add(data.combat);
            this.#news.tell("combat", this.combat(data.combat));
          }
          this.#pass(kind, data, fightEvents);
        }
      };
      return { query: { after, history }, hear };
    });
  }

  /** @type {(kind: string, data: any, events: T.CombatEvent[]) => void} */
  #pass(kind, data, events) {
    if (kind === "state") this.#news.tell("receipt", receiptIn(data));
    if (kind === "combat_state") this.#fight(data.combat).news.tell("receipt", receiptIn(data));
    if (kind === "state") this.#news.tell("state", (this.state = data.state));
    if (kind === "reset") {
      this.state = null;
      for (const { news } of [{ news: this.#news }, ...this.#fights.values()]) news.tell("reset", data);
    }
    if (kind === "combat_state") this.#fight(data.combat).news.tell("relayed", { state: data.state, events });
    if (kind === "combat_reset") this.#fight(data.combat).news.tell("reset", data);
    if (kind === "combat_gone") {
      const error = data.code === "unknown_combat" ? new Missing(404, data) : new Unavailable(429, data);
      this.#fight(data.combat).news.tell("error", error);
    }
  }

  /** @param {string} id */
  #fight(id) {
    let fight = this.#fights.get(id);
    if (!fight) {
      const news = new News();
      this.#fights.set(id, (fight = { combat: new Combat(this.#client, id, news), news }));
      news.setConnection(this.connection);
    }
    return fight;
  }

  /** A read-only address of the feed, for a native `EventSource`. */
  streamUrl() {
    return streamUrlOf(this.#client, this.#path);
  }

  /**
   * Call any route of this campaign, such as `export` or `roll-requests`.
   *
   * @param {T.Method} method
   * @param {string} route
   * @param {T.RequestOptions} [options]
   */
  request(method, route, options) {
    return this.#client.request(method, route ? `${this.#path}/${route}` : this.#path, options);
  }

  /** @returns {Promise<T.CampaignState>} */
  read() {
    return this.request("GET", "");
  }

  /** The present fight, or null if none has started. */
  async presentFight() {
    const { fight } = await this.read();
    return fight ? this.combat(fight) : null;
  }

  /** @type {(query?: T.Query) => AsyncGenerator<T.Character>} */
  characters(query = {}) {
    return itemsOf(this, "characters", query);
  }

  /** @type {(query?: T.Query) => AsyncGenerator<T.CombatList["items"][number]>} */
  fights(query = {}) {
    return itemsOf(this, "combats", query);
  }

  /** @type {(encounter: T.Schemas["CampaignEncounter"]) => Promise<Combat>} */
  async open(encounter) {
    const { id } = await this.request("POST", "combats", { body: encounter });
    return this.combat(id);
  }

  /** @type {(character: T.Schemas["NewCharacter"]) => Promise<T.Schemas["CharacterAnswer"]>} */
  addCharacter(character) {
    return this.request("POST", "characters", { body: character });
  }

  /** @type {(id: string, change: T.Schemas["CharacterChange"]) => Promise<T.Schemas["CharacterAnswer"]>} */
  changeCharacter(id, change) {
    return this.request("PATCH", `characters/${encodeURIComponent(id)}`, { body: change });
  }

  /** @type {(id: string) => Promise<T.CampaignAnswer>} */
  removeCharacter(id) {
    return this.request("DELETE", `characters/${encodeURIComponent(id)}`);
  }

  /** @type {(rest?: Omit<T.Schemas["Rest"], "command">) => Promise<T.Schemas["RestAnswer"]>} */
  rest(rest = {}) {
    return this.request("POST", "rests", { body: rest });
  }

  /** @type {(name: string, characters?: string[]) => Promise<T.Schemas["CampaignSeated"]>} */
  addSeat(name, characters = []) {
    return this.request("POST", "seats", { body: { name, characters } });
  }

  /** @type {(seat: string, change: T.Schemas["CampaignSeatChange"]) => Promise<T.CampaignAnswer>} */
  changeSeat(seat, change) {
    return this.request("PATCH", `seats/${encodeURIComponent(seat)}`, { body: change });
  }

  /** @type {(seat: string) => Promise<T.Schemas["CampaignSeated"]>} */
  reissueSeat(seat) {
    return this.request("POST", `seats/${encodeURIComponent(seat)}/reissue`);
  }

  /** @type {(seat: string) => Promise<T.CampaignAnswer>} */
  revokeSeat(seat) {
    return this.request("DELETE", `seats/${encodeURIComponent(seat)}`);
  }

  /** @type {(roll: string | T.Body<"free-rolls">) => Promise<T.Schemas["CampaignRolled"]>} */
  freeRoll(roll) {
    return this.request("POST", "free-rolls", { body: typeof roll === "string" ? { expression: roll } : roll });
  }

  /** @type {(text: string, options?: { secret?: boolean }) => Promise<T.CampaignAnswer>} */
  note(text, { secret = false } = {}) {
    return this.request("POST", "notes", { body: { text, secret } });
  }

  /**
   * Add and update characters from a CSV, XLSX or ODS file. A refusal's `errors` has each row at fault.
   *
   * @param {BlobPart} file
   * @param {{ dry_run?: boolean, encoding?: string, worksheet?: string }} [query]
   * @returns {Promise<T.Schemas["RosterReport"]>}
   */
  importRoster(file, query) {
    return this.request("POST", "roster", { body: new Blob([file]), query });
  }

  /**
   * The characters as a file that `importRoster` reads back.
   *
   * @param {{ format?: "csv" | "xlsx" }} [query]
   */
  async roster(query) {
    return (await this.#client.send("GET", `${this.#path}/roster`, { query })).blob();
  }
}

/**
 * Every item of a paged route.
 *
 * @param {Combat | Campaign} log
 * @param {string} route
 * @param {T.Query} query
 * @returns {AsyncGenerator<any>}
 */
async function* itemsOf(log, route, query) {
  let { after } = query;
  do {
    const page = await log.request("GET", route, { query: { ...query, after } });
    yield* page.items;
    after = page.next;
  } while (after != null);
}

/** @type {(client: Clashlog, path: string) => Promise<string>} */
async function streamUrlOf(client, path) {
  const { ticket } = await client.request("POST", `${path}/tickets`);
  return `${client.url}${path}/stream?${new URLSearchParams({ ticket })}`;
}

/** One combat. `state` is the newest that any answer or the feed has brought. */
export class Combat {
  /** @type {T.State | null} */
  state = null;
  /** @type {T.Connection} */
  connection = "stopped";
  #client;
  #path;
  #news;

  /**
   * @param {Clashlog} client
   * @param {string} id
   * @param {News} [news] through which a campaign's feed reaches it
   */
  constructor(client, id, news = new News()) {
    this.id = id;
    this.#client = client;
    this.#path = `/v1/combats/${encodeURIComponent(id)}`;
    this.#news = news;
    news.on("connection", (connection) => (this.connection = connection));
    news.on("reset", () => (this.state = null));
    news.on("relayed", ({ state, events }) => this.#take(state, events));
  }

  /**
   * Listen for `state`, `events`, `receipt`, `connection`, `warnings`, `reset` or `error`.
   *
   * @template {keyof T.News} K
   * @param {K} kind
   * @param {(news: T.News[K]) => void} listener
   * @returns {() => void} stops listening
   */
  on(kind, listener) {
    return this.#news.on(kind, listener);
  }

  /**
   * Call any route of this combat, such as `contests` or `rounds/2`. It leaves `state` alone.
   *
   * @param {T.Method} method
   * @param {string} route
   * @param {T.RequestOptions} [options]
   */
  request(method, route, options) {
    return this.#client.request(method, route ? `${this.#path}/${route}` : this.#path, options);
  }

  /**
   * Send any command of this combat, and take in the state that it answers with.
   *
   * @param {string} route
   * @param {unknown} [body]
   * @param {T.RequestOptions & { method?: T.Method }} [options]
   */
  async command(route, body, { method = "POST", ...options } = {}) {
    const dry = options.query?.dry_run;
    const short = this.#client.shortAnswers && this.connection === "live" && !dry && !ANSWERED_IN_FULL.includes(route);
    const answer = await this.request(method, route, { short, ...options, body });
    // A fork answers with another combat's state, and a dry run with one that never was.
    if (answer.state?.id === this.id && !dry) this.#take(answer.state);
    if (short && answer.receipt && !answer.state) answer.state = await this.#stateAfter(answer.seq);
    if (answer.warnings) this.#news.tell("warnings", answer.warnings);
    return answer;
  }

  /**
   * The newest state, once it has reached `seq`. The command has succeeded, so this never fails.
   *
   * @param {number} seq
   */
  async #stateAfter(seq) {
    const isBehind = () => (this.state?.seq ?? 0) < seq;
    if (!isBehind()) return this.state;
    const patience = new Watchdog(FEED_PATIENCE);
    const stopListening = this.on("state", () => isBehind() || patience.stop());
    await new Promise((resolve) => patience.signal.addEventListener("abort", resolve));
    stopListening();
    if (isBehind()) await this.refresh().catch(() => {});
    return this.state;
  }

  /** @returns {Promise<T.State>} */
  async refresh() {
    return this.#take(await this.request("GET", ""));
  }

  /**
   * The state as it was, or as a seat saw it.
   *
   * @param {{ at?: number, round?: number, phase?: number, as?: string }} query
   * @returns {Promise<T.State>}
   */
  stateAt(query) {
    return this.request("GET", "", { query });
  }

  /**
   * Every item of a paged route, such as `events` or `contests`.
   *
   * @param {string} route
   * @param {T.Query} [query]
   * @returns {AsyncGenerator<any>}
   */
  items(route, query = {}) {
    return itemsOf(this, route, query);
  }

  /** @returns {Promise<T.Answer>} */
  start() {
    return this.command("start");
  }

  /** @type {(body?: T.Body<"close">) => Promise<T.Answer>} */
  close(body = {}) {
    return this.command("close", body);
  }

  /** @type {(name: string) => Promise<T.Answer>} */
  rename(name) {
    return this.command("", { name }, { method: "PATCH" });
  }

  /** @type {(body?: T.Body<"next">) => Promise<T.Opening>} */
  next(body = {}) {
    return this.command("next", body);
  }

  /** @returns {Promise<T.Schemas["Removed"]>} */
  erase() {
    return this.request("DELETE", "");
  }

  /** @returns {Promise<T.Reply<"gm-token", "post">>} */
  reissueGmToken() {
    return this.command("gm-token");
  }

  /** @type {(combatant: T.Body<"combatants">) => Promise<T.Answer>} */
  join(combatant) {
    return this.command("combatants", combatant);
  }

  /** @type {(name: string, combatants?: string[]) => Promise<T.Seating>} */
  addSeat(name, combatants = []) {
    return this.command("seats", { name, combatants });
  }

  /** @type {(seat: string, change: T.Schemas["SeatChange"]) => Promise<T.Answer>} */
  changeSeat(seat, change) {
    return this.command(`seats/${encodeURIComponent(seat)}`, change, { method: "PATCH" });
  }

  /** @type {(seat: string) => Promise<T.Seating>} */
  reissueSeat(seat) {
    return this.command(`seats/${encodeURIComponent(seat)}/reissue`);
  }

  /** @type {(seat: string) => Promise<T.Answer>} */
  revokeSeat(seat) {
    return this.command(`seats/${encodeURIComponent(seat)}`, undefined, { method: "DELETE" });
  }

  /** @type {(prompt: T.Asked, maneuvers: T.Maneuver[], more?: T.DeclareOptions) => Promise<T.Answer>} */
  declare({ id, combatant }, maneuvers, more) {
    return this.command("declarations", { combatant, prompt: id, maneuvers, ...more });
  }

  /** @type {(combatant: string) => Promise<T.Answer>} */
  withdraw(combatant) {
    return this.command(`declarations/${encodeURIComponent(combatant)}`, undefined, { method: "DELETE" });
  }

  /** @type {(prompt: T.Asked, faces: number[]) => Promise<T.Answer>} */
  roll({ id }, faces) {
    return this.command("rolls", { prompt: id, faces });
  }

  /** @type {(roll: string | T.Body<"free-rolls">) => Promise<T.Reply<"free-rolls", "post">>} */
  freeRoll(roll) {
    return this.command("free-rolls", typeof roll === "string" ? { expression: roll } : roll);
  }

  /** @type {(seq: number) => Promise<T.Answer>} */
  revealRoll(seq) {
    return this.command(`free-rolls/${seq}/reveal`);
  }

  /** @type {(request: T.Body<"roll-requests">) => Promise<T.Answer>} */
  requestRolls(request) {
    return this.command("roll-requests", request);
  }

  /** @type {(prompts: T.Asked[]) => Promise<T.Answer>} */
  declineRolls(prompts) {
    return this.command("roll-requests/decline", { prompts: prompts.map(({ id }) => id) });
  }

  /** @type {(prompts: T.Asked[]) => Promise<T.Answer>} */
  advance(prompts) {
    return this.command("advance", { prompts: prompts.map(({ id }) => id) });
  }

  /**
   * The sheet into which a correction is merged, with the combatant's gear as it now is.
   *
   * @param {string} combatant
   * @returns {Promise<T.Schemas["CurrentSheet"]["sheet"]>}
   */
  async currentSheet(combatant) {
    return (await this.request("GET", `combatants/${encodeURIComponent(combatant)}/sheet`)).sheet;
  }

  /** @type {(correction: T.Body<"corrections">) => Promise<T.Answer>} */
  correct(correction) {
    return this.command("corrections", correction);
  }

  /** @type {(effect: T.Body<"effects">) => Promise<T.Answer>} */
  addEffect(effect) {
    return this.command("effects", effect);
  }

  /** @type {(id: string) => Promise<T.Answer>} */
  endEffect(id) {
    return this.command(`effects/${encodeURIComponent(id)}`, undefined, { method: "DELETE" });
  }

  /** @type {(text: string, options?: { secret?: boolean }) => Promise<T.Answer>} */
  note(text, { secret = false } = {}) {
    return this.command("notes", { text, secret });
  }

  /** @type {(body?: T.Body<"undo">) => Promise<T.Answer>} */
  undo(body = {}) {
    return this.command("undo", body);
  }

  /** @type {(body?: T.Body<"redo">) => Promise<T.Answer>} */
  redo(body = {}) {
    return this.command("redo", body);
  }

  /** A read-only address of the feed, for a native `EventSource`. */
  streamUrl() {
    return streamUrlOf(this.#client, this.#path);
  }

  /**
   * Follow the live feed, reconnecting for as long as it takes. Each event after `after` reaches the
   * `events` listeners once, in order. Only a refusal, such as a revoked seat's, ends it: see `error`.
   *
   * @param {T.FollowOptions} [options]
   * @returns {() => void} stops following
   */
  follow({ after = 0, silence = 45_000 } = {}) {
    /** @type {{ after: number, receipt?: string }} */
    let cursor = { after };
    return this.#news.follow(this.#client, `${this.#path}/stream`, silence, () => {
      const held = this.state;
      // Events wait for their state, so that a broken connection never shows half a command.
      /** @type {T.CombatEvent[]} */
      const events = [];
      const hear = (/** @type {Message} */ { kind, data }) => {
        if (kind === "message") events.push(data);
        if (kind === "reset") {
          [cursor, events.length] = [{ after: 0 }, 0];
          this.#news.tell("reset", data);
        }
        if (kind === "state") {
          cursor = { after: data.seq, receipt: data.receipt };
          this.#news.tell("receipt", receiptIn(data));
          // What we held before connecting cannot be newer than this, unless a failover has lost it.
          if (this.state === held && JSON.stringify(held) !== JSON.stringify(data.state)) this.state = null;
          this.#take(data.state, events.splice(0));
        }
      };
      return { query: cursor, hear };
    });
  }

  /**
   * Answers and the feed race each other, so a state counts only if it is newer.
   *
   * @param {T.State} state
   * @param {T.CombatEvent[]} [events]
   */
  #take(state, events = []) {
    // The link to the next fight comes without an event, and a command's answer leaves it out.
    const held = this.state;
    if (held?.next && !state.next) state = { ...state, next: held.next };
    const isNews = !held || held.seq < state.seq || (held.seq === state.seq && held.next !== state.next);
    const newest = isNews ? state : held;
    this.state = newest;
    if (events.length) this.#news.tell("events", events);
    if (newest === state) this.#news.tell("state", state);
    return newest;
  }
}

/** @type {(message: T.News["receipt"]) => T.News["receipt"]} */
const receiptIn = ({ seq, receipt }) => ({ seq, receipt });

/** @typedef {{ kind: string, id: string, data: any }} Message */

/** The listeners of a combat or a campaign, and the connection that brings them news. */
class News {
  /** @type {T.Connection} */
  connection = "stopped";
  #listeners = new EventTarget();

  /** @type {(kind: string, listener: (news: any) => void) => () => void} */
  on(kind, listener) {
    const hear = (/** @type {Event} */ event) => listener(/** @type {CustomEvent} */ (event).detail);
    this.#listeners.addEventListener(kind, hear);
    return () => this.#listeners.removeEventListener(kind, hear);
  }

  /** @type {(kind: string, detail: unknown) => void} */
  tell(kind, detail) {
    this.#listeners.dispatchEvent(new CustomEvent(kind, { detail }));
  }

  /** @param {T.Connection} connection */
  setConnection(connection) {
    if (connection !== this.connection) this.tell("connection", (this.connection = connection));
  }

  /**
   * Read a feed until it is refused, reconnecting whenever it breaks.
   *
   * @param {Clashlog} client
   * @param {string} path
   * @param {number} silence
   * @param {() => { query: T.Query, hear: (message: Message) => void }} connect called for each connection
   * @returns {() => void} stops following
   */
  follow(client, path, silence, connect) {
    const following = new AbortController();
    const { signal } = following;
    const read = async () => {
      this.setConnection("connecting");
      for (let attempt = 0; ; attempt++) {
        const watchdog = new Watchdog(silence, signal);
        const { query, hear } = connect();
        let retryAfter = 0;
        try {
          const response = await client.send("GET", path, { query, signal: watchdog.signal });
          for await (const message of messages(response, watchdog)) {
            signal.throwIfAborted();
            hear(message);
            if (message.kind !== "state" || signal.aborted) continue;
            attempt = 0;
            this.setConnection("live");
          }
        } catch (error) {
          if (!(error instanceof Unavailable)) throw error;
          retryAfter = error.retryAfter;
        } finally {
          watchdog.stop();
        }
        signal.throwIfAborted();
        this.setConnection("reconnecting");
        await backOff(attempt, retryAfter, signal);
      }
    };
    read().catch((error) => {
      if (signal.aborted) return;
      this.setConnection("stopped");
      this.tell("error", error);
    });
    return () => {
      following.abort();
      this.setConnection("stopped");
    };
  }
}

/** A signal that aborts with its parent, or when it has not been fed for `patience` milliseconds. */
class Watchdog {
  #controller = new AbortController();
  #abort = () => this.#controller.abort();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  signal = this.#controller.signal;

  /**
   * @param {number} patience
   * @param {AbortSignal} [parent]
   */
  constructor(patience, parent) {
    parent?.throwIfAborted();
    parent?.addEventListener("abort", this.#abort, { signal: this.signal });
    this.patience = patience;
    this.feed();
  }

  feed() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#abort, this.patience);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#abort();
  }
}

/**
 * The service's server-sent events, each of which has one line of JSON.
 *
 * @param {Response} response
 * @param {Watchdog} watchdog
 * @returns {AsyncGenerator<Message>}
 */
async function* messages(response, watchdog) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let [unfinished, kind, id] = ["", "message", ""];
  while (reader) {
    const { done, value } = await reader.read().catch(noAnswer);
    if (done) return;
    watchdog.feed();
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("event: ")) kind = line.slice(7);
      else if (line.startsWith("id: ")) id = line.slice(4);
      else if (line.startsWith("data: ")) yield { kind, id, data: JSON.parse(line.slice(6)) };
      else if (line === "") [kind, id] = ["message", ""];
    }
  }
}

/**
 * @param {unknown} cause
 * @returns {never}
 */
function noAnswer(cause) {
  const detail = "The service did not answer. It may be down, or may not allow this page's origin.";
  throw Object.assign(new Unavailable(0, { code: "no_answer", detail }), { cause });
}

/**
 * Wait longer after each failure, and not in step with other clients.
 *
 * @param {number} attempt
 * @param {number} retryAfter seconds
 * @param {AbortSignal} [signal]
 */
function backOff(attempt, retryAfter, signal) {
  const delay = retryAfter * 1000 + Math.min(5000, 250 * 2 ** attempt) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => new Watchdog(delay, signal).signal.addEventListener("abort", resolve));
}

/** `crypto.randomUUID` is missing from a page on plain HTTP, such as a phone's on the table's network. */
function randomKey() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join("-");
}
