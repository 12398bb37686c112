// How one call is computed: tables are prepared once for each stretch, and then any thread reads results from them.
import type { Vector } from "../../columns/vector.ts";
import type { Batch, Field } from "../../expressions/batch.ts";
import type { Formula } from "../../expressions/formula.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Expression } from "../../plan/expression.ts";
import type { Frame, WindowCall } from "../../plan/plan.ts";
import type { Frames, Sight, Slice } from "./frames.ts";
import type { Stretch } from "./stretch.ts";

/** A call as plain data. */
export type CallPlan = Readonly<{
  name: WindowCall["name"];
  /** The result's. */
  field: Field;
  inputs: readonly Field[];
  expressions: readonly Expression[];
  /** The tile count of an `ntile`, or how many rows of the frame a value function passes over. */
  count: number;
  /** The default of `lag` and `lead`, unless it is NULL. */
  otherwise?: Formula;
  /** See `WindowCall`. */
  rank?: Expression;
  frame: Frame;
  /** Repeats of a value are in sight, and are not to count. */
  distinct: boolean;
  /** Indexes into the window's lists, so that calls share what they have in common. */
  frameIndex: number;
  sightIndex: number;
}>;

/** One call over one stretch. What is put in `memory` lasts as long as the stretch is read. */
export type Setting = Readonly<{ call: CallPlan; stretch: Stretch; sight: Sight; memory: Scratch }>;

/** A batch of a stretch's rows. Its frames are found when they are first asked for. */
export type Request = Slice & Readonly<{ batch: Batch; frames(): Frames }>;

/** A thread asks a reader for rows in order, though perhaps not for all of them. */
export type Reader = (request: Request) => Vector;

export type Method<Tables = unknown> = Readonly<{
  /** Gives plain data. */
  prepare?(setting: Setting): Tables;
  reader(setting: Setting, tables: Tables): Reader;
  /** Its work grows with the size of each frame, so batches have to be kept small. */
  visitsEveryRow?: boolean;
}>;
