import type { Table } from "../../shared/model/table.js";
import type { Round, Schemas } from "../../shared/types.js";
import type { Children } from "../../shared/vendor/preact.js";

/** What every part of the tab is drawn from. */
export interface Review {
  table: Table;
  /** The seat through which the game master is looking. Everything is then fetched as that seat. */
  seat: string | undefined;
  /** Whether anything may be sent. Looking through a seat only looks. */
  acts: boolean;
  /** Whether the game master's tools are shown, in a closed fight too. */
  judges: boolean;
  /** Opens a dialog, which outlasts the card whose button opened it. It also gets `table` and `onClose`. */
  open: (dialog: (props: any) => Children, props?: object) => void;
}

export type Timeline = Schemas["Timeline"];
export type Comparison = Schemas["Comparison"];
export type ToldRound = Round & { freeRolls: Schemas["FreeRoll"][] };

/** One of the game's rolls, or a free one. */
export type Roll = Schemas["AuditedRoll"] | Schemas["FreeRoll"];
