// Short names for what `openapi.d.ts`, generated from the service's OpenAPI document, describes.

import type { ClashlogError, Combat } from "./clashlog.js";
import type { components, paths } from "./openapi.js";

export type Schemas = components["schemas"];

type Json<Message> = Message extends { content: { "application/json": infer Content } } ? Content : never;
type Takes<Operation> = Operation extends { requestBody?: infer Request } ? Json<Request> : never;
type Gives<Operation> = Operation extends { responses: infer Responses }
  ? Json<Responses[keyof Responses & (200 | 201)]>
  : never;

type OfCombat = {
  [Path in keyof paths as Path extends `/v1/combats/{${string}}/${infer Route}` ? Route : never]: paths[Path];
};

/** The body of a POST to a route of a combat: `Body<"undo">`. */
export type Body<Route extends keyof OfCombat> = Takes<OfCombat[Route]["post"]>;
/** The answer from a route of a combat: `Reply<"contests">`, `Reply<"what-if", "post">`. */
export type Reply<Route extends keyof OfCombat, Verb extends "get" | "post" | "delete" = "get"> = Gives<
  OfCombat[Route][Verb]
>;

export type Encounter = Takes<paths["/v1/combats"]["post"]>;
export type Opening = Gives<paths["/v1/combats"]["post"]>;
export type CombatList = Gives<paths["/v1/combats"]["get"]>;
export type Ruleset = Gives<paths["/v1/rulesets/{name}"]["get"]>;
export type Answer = Reply<"start", "post">;
export type Seating = Reply<"seats", "post">;
export type State = Answer["state"];
export type CombatEvent = Answer["events"][number];
export type Fighter = State["combatants"][number];
export type Prompt = State["prompts"][number];
export type Maneuver = Schemas["Declaration"]["maneuvers"][number];
export type DeclareOptions = Pick<Schemas["Declaration"], "revision" | "standing">;
export type Asked = Pick<Prompt, "id" | "combatant">;
export type CampaignState = Schemas["CampaignView"];
export type CampaignAnswer = Schemas["CampaignAnswer"];
export type Character = Schemas["CharacterView"];

export type Method = "GET" | "POST" | "PATCH" | "DELETE";
export type Query = Record<string, string | number | boolean | string[] | null | undefined>;
export type Connection = "connecting" | "live" | "reconnecting" | "stopped";

export interface ClientOptions {
  /** Where the service is. In a browser, the page's own origin unless given. */
  url?: string;
  token: string;
  /** How often a request is sent again when no answer comes or the service is busy. Default 5. */
  retries?: number;
  /** Milliseconds for one try. Default 30,000. */
  timeout?: number;
  /**
   * While a combat's feed is live, its commands ask for short answers. These then have no `events`, and their
   * `state` is the feed's. Default false.
   */
  shortAnswers?: boolean;
  fetch?: typeof fetch;
}

export interface RequestOptions {
  /** Sent as JSON, unless it is a Blob. */
  body?: unknown;
  /** Null and undefined values are left out. */
  query?: Query;
  /** Made up for each command unless given. */
  idempotencyKey?: string;
  /** Ask for an answer without `state` and `events`. */
  short?: boolean;
  signal?: AbortSignal;
}

export interface FollowOptions {
  /** The last seq that you already have. Default 0: the whole log. */
  after?: number;
  /** Milliseconds without even a heartbeat, after which the connection counts as dead. Default 45,000. */
  silence?: number;
}

export interface CampaignFollowOptions extends Pick<FollowOptions, "silence"> {
  /** False begins at the present. Default true: the campaign's whole past, with every fight. */
  history?: boolean;
}

/** What `Campaign.on` can listen for. A `reset` is also told to each of its fights. */
export interface CampaignNews extends Pick<News, "events" | "receipt" | "connection" | "reset" | "error"> {
  state: CampaignState;
  /** A fight that the feed brings for the first time. Listen to it here, and you miss nothing of it. */
  combat: Combat;
}

/** What `Combat.on` can listen for. */
export interface News {
  /** A state newer than any before it, from the feed or from an answer. */
  state: State;
  /** The feed's events of one or more whole commands. */
  events: CombatEvent[];
  /** The hash of the log up to `seq`, with each state from the feed. Keep it to prove later that the log was not changed. */
  receipt: { seq: number; receipt: string };
  connection: Connection;
  /** A command of ours was taken, but may not be what was meant. */
  warnings: NonNullable<Answer["warnings"]>;
  /** The service's history is not the one that we followed. Forget all events: they come again. */
  reset: { detail: string };
  /** The feed was refused, and has stopped. */
  error: ClashlogError;
}
