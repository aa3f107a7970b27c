// The JS client against a real service. test_client.py runs this, and says where the service is.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdk from "../../../clients/js/clashlog.js";

const { CLASHLOG_URL: url, CLASHLOG_API_KEY: key } = process.env;

async function duel(options = {}) {
  const { gm_token } = await new sdk.Clashlog({ url, token: key }).open({
    ruleset: "malleus",
    combatants: [
      { id: "astrid", name: "Åstrid 🗡", side: "red", preset: "knight" },
      { id: "bjorn", side: "blue", preset: "knight" },
    ],
  });
  return new sdk.Clashlog({ url, token: gm_token, ...options }).combat();
}

const next = (combat, kind, wanted = () => true) =>
  new Promise((resolve) => combat.on(kind, (news) => wanted(news) && resolve(news)));

async function logOf(combat) {
  const events = [];
  for await (const event of combat.items("events", { limit: 4 })) events.push(event);
  return events;
}

/** A fetch whose first feed is passed through `spoil`. */
function spoiling(spoil) {
  let spoilt = false;
  return async (address, request) => {
    const response = await fetch(address, request);
    if (spoilt || !address.pathname.endsWith("/stream")) return response;
    spoilt = true;
    return new Response(response.body.pipeThrough(new TransformStream({ transform: spoil })));
  };
}

async function followed(combat, until) {
  const heard = [];
  combat.on("events", (events) => heard.push(...events));
  const reached = next(combat, "events", (events) => events.at(-1).seq === until);
  const stop = combat.follow({ silence: 1000 });
  await reached;
  stop();
  return heard;
}

test("a command whose answers are lost happens once", async () => {
  let lost = 0;
  const lossy = async (...request) => {
    const response = await fetch(...request);
    if (lost++ < 2) throw new TypeError("fetch failed");
    return response;
  };
  const combat = await duel({ fetch: lossy });
  const { state } = await combat.addSeat("Player");
  assert.equal(lost, 3);
  assert.deepEqual((await combat.refresh()).seats, state.seats);
  assert.equal(state.seats.length, 1);
});

test("when all tries fail, the error has the key to try again with", async () => {
  let down = true;
  const proxy = async (...request) => {
    const response = await fetch(...request);
    return down ? new Response("<h1>Bad Gateway</h1>", { status: 502 }) : response;
  };
  const combat = await duel({ retries: 1, fetch: proxy });
  const error = await combat.start().catch((error) => error);
  assert.ok(error instanceof sdk.Unavailable);
  down = false;
  const { state } = await combat.command("start", undefined, { idempotencyKey: error.idempotencyKey });
  assert.equal(state.status, "running");
});

test("refusals are typed, and are not tried again", async () => {
  let calls = 0;
  const combat = await duel({ fetch: (...request) => (calls++, fetch(...request)) });
  const [prompt] = (await combat.start()).state.prompts;
  const refused = (type, more) => (error) => error instanceof type && more(error);
  await assert.rejects(combat.start(), sdk.WrongMoment);
  await assert.rejects(combat.undo({ too: 1 }), refused(sdk.Malformed, ({ field }) => field === "too"));
  await assert.rejects(
    combat.declare(prompt, [{ type: "attack", target: "nobody" }]),
    refused(sdk.Illegal, ({ rule, message }) => /^M\d+/.test(rule) && message.includes("nobody")),
  );
  await assert.rejects(combat.stateAt({ at: 9999 }), sdk.Missing);
  assert.equal(calls, 5);
  await assert.rejects(new sdk.Clashlog({ url, token: "wrong" }).combats(), sdk.Unauthorized);
});

test("a missing address, token or combat is named", () => {
  assert.throws(() => new sdk.Clashlog({ token: key }), /`url`/);
  assert.throws(() => new sdk.Clashlog({ url }), /`token`/);
  assert.throws(() => new sdk.Clashlog({ url, token: key }).combat(), /combat's id/);
});

test("an abort stops the retries", async () => {
  const controller = new AbortController();
  const combat = await duel({ fetch: async () => (controller.abort(), new Response("", { status: 503 })) });
  await assert.rejects(combat.request("GET", "", { signal: controller.signal }), { name: "AbortError" });
});

test("an older state, an earlier moment or a fork never replaces the newest", async () => {
  const combat = await duel();
  const seen = [];
  combat.on("state", ({ seq }) => seen.push(seq));
  const first = await combat.command("start", undefined, { idempotencyKey: "start" });
  const second = await combat.addSeat("Player");
  assert.equal((await combat.command("start", undefined, { idempotencyKey: "start" })).seq, first.seq);
  await combat.stateAt({ at: first.seq });
  await combat.command("fork");
  assert.deepEqual(seen, [first.seq, second.seq]);
  assert.deepEqual(combat.state, second.state);
});

for (const [trouble, spoil] of Object.entries({
  "comes a byte at a time": (bytes, out) => bytes.forEach((byte) => out.enqueue(Uint8Array.of(byte))),
  "goes silent": () => {},
  "is cut in the middle of a command": (bytes, out) => {
    out.enqueue(bytes.slice(0, 2000));
    if (bytes.length > 2000) out.terminate();
  },
})) {
  test(`a feed that ${trouble} still gives each event once`, async () => {
    const combat = await duel({ fetch: spoiling(spoil) });
    const { seq } = await combat.start();
    assert.deepEqual(await followed(combat, seq), await logOf(combat));
  });
}

test("a reset takes the state back, and gives the log again", async () => {
  const combat = await duel();
  const real = await combat.refresh();
  combat.state = { ...real, seq: 500 };
  const news = Promise.all([next(combat, "reset"), next(combat, "events"), next(combat, "state")]);
  const stop = combat.follow({ after: 500 });
  const [, events, state] = await news;
  stop();
  assert.deepEqual([events, state], [await logOf(combat), real]);
});

test("a state that the store has lost gives way to the feed's", async () => {
  const combat = await duel();
  const real = await combat.refresh();
  combat.state = { ...real, seq: 500 };
  const stop = combat.follow({ after: real.seq });
  assert.deepEqual(await next(combat, "state"), real);
  stop();
});

test("a revoked seat's feed stops with an error", async () => {
  const master = await duel();
  const seat = await master.addSeat("Player", ["astrid"]);
  const player = new sdk.Clashlog({ url, token: seat.token }).combat();
  const stopped = next(player, "error");
  player.follow();
  await next(player, "state");
  await master.revokeSeat(seat.id);
  assert.ok((await stopped) instanceof sdk.Unauthorized);
  assert.equal(player.connection, "stopped");
});

test("each named command reaches its route", async () => {
  const combat = await duel();
  await combat.join({ id: "carl", side: "blue", preset: "bandit", dice: "table" });
  await combat.correct({ combatant: "astrid", damage: 1, reason: "A thorn" });
  const attack = (target) => [{ type: "attack", target }];
  const prompt = (id) => combat.state.prompts.find(({ combatant }) => combatant === id);
  await combat.start();
  await combat.declare(prompt("astrid"), attack("bjorn"), { standing: true });
  await combat.withdraw("astrid");
  await combat.declare(prompt("carl"), attack("astrid"));
  await combat.advance(combat.state.prompts);
  const { events } = await combat.roll(prompt("carl"), prompt("carl").dice.map(() => 3));
  assert.ok(events.some(({ type, source }) => type === "rolled" && source === "table"));
  await combat.undo();
  await combat.redo();
  assert.equal((await combat.close({ reason: "Supper" })).state.status, "closed");
});

test("effects are put on and taken off, and notes are written", async () => {
  const combat = await duel();
  const { state } = await combat.addEffect({ combatant: "astrid", name: "blessed", rounds: 2, id: "välsignad" });
  const [{ id, rounds_left }] = state.combatants[0].effects;
  assert.deepEqual([id, rounds_left], ["välsignad", 2]);
  assert.deepEqual((await combat.endEffect(id)).state.combatants[0].effects, []);
  const { events } = await combat.note("A trap", { secret: true });
  assert.deepEqual([events[1].text, events[1].audience], ["A trap", ["gm"]]);
});

test("free rolls are made, asked for, declined and revealed", async () => {
  const combat = await duel();
  assert.equal((await combat.freeRoll("2d1+3")).roll.total, 5);
  await combat.requestRolls({ combatants: ["astrid", "bjorn"], expression: "1d1", needs: 2, secret: "own" });
  const [astrid, bjorn] = combat.state.prompts;
  const { roll } = await combat.freeRoll({ prompt: astrid.id });
  assert.equal(roll.success, false);
  assert.deepEqual((await combat.declineRolls([bjorn])).state.prompts, []);
  assert.equal((await combat.revealRoll(roll.seq)).events.at(-1).roll, roll.seq);
});

test("a tenant renames, reseats, goes on, replaces the token and erases", async () => {
  const request = { body: { name: "A table", scope: "open" } };
  const { token } = await new sdk.Clashlog({ url, token: key }).request("POST", "/v1/keys", request);
  const tenant = new sdk.Clashlog({ url, token });
  const combatants = ["astrid", "bjorn"].map((id) => ({ id, side: id, preset: "knight" }));
  const combat = tenant.combat((await tenant.open({ ruleset: "malleus", combatants })).id);
  await combat.rename("The ford");
  await combat.changeSeat((await combat.addSeat("Åsa")).id, { combatants: ["bjorn"] });
  assert.deepEqual(combat.state.seats[0].combatants, ["bjorn"]);
  assert.equal((await tenant.combats({ q: "FORD" })).items[0].id, combat.id);

  const following = await combat.next({ take: ["bjorn"] });
  assert.equal((await combat.refresh()).next, following.id);
  const { gm_token } = await combat.reissueGmToken();
  assert.equal(combat.state.next, following.id);
  await new sdk.Clashlog({ url, token: gm_token }).combat().erase();
  await assert.rejects(combat.refresh(), sdk.Missing);
});

test("a campaign carries a wound, and its player finds the present fight", async () => {
  const created = await new sdk.Clashlog({ url, token: key }).createCampaign({ name: "North", ruleset: "malleus" });
  const master = new sdk.Clashlog({ url, token: created.gm_token });
  const campaign = master.campaign();
  assert.throws(() => master.combat(), TypeError);
  const { character } = await campaign.addCharacter({ id: "astrid", preset: "knight" });
  const bandit = await campaign.addCharacter({ preset: "bandit", kind: "creature" });
  const seat = await campaign.addSeat("Anna", ["astrid"]);
  const hers = new sdk.Clashlog({ url, token: seat.token }).campaign();

  const fight = await campaign.open({ combatants: [{ from: "astrid" }, { from: bandit.id, count: 2 }] });
  assert.equal(await hers.presentFight(), null);
  await fight.start();
  assert.equal((await (await hers.presentFight()).refresh()).combatants.length, 3);
  await fight.correct({ combatant: "astrid", damage: 3, reason: "A trap" });
  await fight.close();
  assert.deepEqual((await campaign.rest({ heal: 1 })).rested, ["astrid"]);

  const party = [];
  for await (const { id, hp } of hers.characters()) party.push([id, hp]);
  assert.deepEqual(party, [["astrid", character.max_hp - 2]]);
  await campaign.revokeSeat(seat.id);
  await assert.rejects(hers.read(), sdk.Unauthorized);
});

test("a campaign and its fights are followed on one connection, through a break", async () => {
  const { gm_token } = await new sdk.Clashlog({ url, token: key }).createCampaign({ ruleset: "malleus" });
  const master = new sdk.Clashlog({ url, token: gm_token }).campaign();
  await master.addCharacter({ id: "astrid", preset: "knight" });
  await master.addCharacter({ id: "bandit", preset: "bandit", kind: "creature" });
  const { token } = await master.addSeat("Anna", ["astrid"]);
  const encounter = { combatants: [{ from: "astrid" }, { from: "bandit" }] };
  const first = await master.open(encounter);
  await first.start();

  const fetch = spoiling((chunk, feed) => {
    const text = new TextDecoder().decode(chunk);
    const cut = text.indexOf("event: combat_state");
    feed.enqueue(cut < 0 ? chunk : new TextEncoder().encode(text.slice(0, cut)));
    if (cut >= 0) feed.terminate();
  });
  const campaign = new sdk.Clashlog({ url, token, fetch }).campaign();
  const [own, heard, connections] = [[], {}, []];
  campaign.on("connection", (now) => connections.push(now));
  campaign.on("events", (events) => own.push(...events));
  campaign.on("combat", (combat) => combat.on("events", (events) => (heard[combat.id] ??= []).push(...events)));
  const live = next(campaign, "state");
  const stop = campaign.follow();
  await live;
  await first.close();
  const second = await master.open(encounter);
  const started = next(campaign.combat(second.id), "state");
  await second.start();
  assert.equal((await started).status, "running");
  const settled = next(campaign, "events", (events) => events.some(({ type }) => type === "noted"));
  await master.note("Night falls.");
  await settled;

  for (const { id } of [first, second]) assert.deepEqual(heard[id], await logOf(campaign.combat(id)));
  assert.deepEqual(own, (await campaign.request("GET", "events")).items);
  assert.deepEqual(connections, ["connecting", "reconnecting", "live"]);
  const gone = next(campaign.combat(second.id), "error");
  await second.erase();
  assert.ok((await gone) instanceof sdk.Missing);
  stop();
});

for (const feed of ["live", "silent"]) {
  test(`with short answers and a ${feed} feed, a command returns once its state is here`, async () => {
    let silent = false;
    const asked = [];
    const muffled = spoiling((chunk, out) => silent || out.enqueue(chunk));
    const noting = (address, request) => (asked.push([request.method, request.headers.get("Prefer")]), muffled(address, request));
    const combat = await duel({ shortAnswers: true, fetch: noting });
    assert.ok((await combat.addSeat("Before the feed")).events);
    const stop = combat.follow();
    await next(combat, "connection", (now) => now === "live");
    [silent, asked.length] = [feed === "silent", 0];
    const { seq, state, events } = await combat.start();
    assert.deepEqual([state.seq, state.status, events], [seq, "running", undefined]);
    assert.equal(combat.state, state);
    assert.deepEqual(asked, [["POST", "return=minimal"], ...(silent ? [["GET", null]] : [])]);
    const fork = await combat.command("fork");
    assert.equal(fork.state.id, fork.id);
    stop();
  });
}
