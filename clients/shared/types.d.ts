// Short names for the service's shapes, which are generated from its OpenAPI document.

import type { Schemas } from "../js/types.js";

export type { Body, Fighter, Prompt, Reply, Ruleset, Schemas, State } from "../js/types.js";
export type { CampaignState, Character } from "../js/types.js";

export type DeclarePrompt = Schemas["DeclarePrompt"];
export type RollPrompt = Schemas["RollPrompt"];
export type ClaimPrompt = Schemas["ClaimPrompt"];
export type Legal = Schemas["Legal"];
export type Input = Schemas["Input"];
export type Round = Schemas["Round"];
export type Phase = Schemas["Phase"];
export type Line = Schemas["Line"];
export type Contest = Schemas["Contest"];
export type Dispute = Schemas["DisputeRecord"];

/** A maneuver of any game: the page knows no more of one than its prompt tells. */
export type Maneuver = { type: string; target?: string | null; [field: string]: any };
