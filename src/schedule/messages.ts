// What the main thread and the workers post to each other.

import type { MessagePort } from "node:worker_threads";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import type { ErrorData } from "../errors/errors.ts";
import type { Answer, Notice, Question } from "../mailbox/office.ts";
import { postSoon } from "../mailbox/post.ts";
import type { Letter, OutboxAddress } from "../mailbox/protocol.ts";
import type { NodeMemoryHandle } from "../memory/node-memory.ts";
import type { Owner } from "../memory/pages.ts";
import type { Reading } from "../operators/meter.ts";
import type { Job, Portable } from "../operators/operator.ts";
import type { Stage } from "../plan/stage.ts";
import type { Changes } from "../settings/changes.ts";
import type { Statement } from "../sql/syntax.ts";
import type { VerifiedRegions } from "../storage/verified-regions.ts";
import type { CatalogUpdate } from "./catalog-update.ts";
import type { QueryEvent, QueryRequest, QuerySummary, SlotOutcome, SlotWork } from "./engine-api.ts";

export type WorkerSetup = Readonly<{
  /** Has a handle waiting for each arena. */
  arenas: MessagePort;
  pageTables: readonly SharedArrayBuffer[];
  memory: NodeMemoryHandle;
  verifiedRegions: VerifiedRegions;
  peers: readonly MessagePort[];
  core: number | undefined;
}>;

/** What the main thread has set up for a run. `stop` is shared, and any thread ends the run by writing to it. */
export type RunSetup = Readonly<{ runId: number; stop: Int32Array; outboxes: ReadonlyMap<number, OutboxAddress> }>;

export type QueryAssignment = RunSetup &
  Readonly<{ kind: "query"; request: Omit<QueryRequest, "settings">; changes: Changes; arrivalMs: number }>;
export type SlotAssignment = RunSetup & Readonly<{ kind: "slot"; work: SlotWork }>;

export type ToWorker =
  | QueryAssignment
  | SlotAssignment
  | Answer
  | Readonly<{ kind: "rest" }>
  | Readonly<{ kind: "catalog"; update: CatalogUpdate }>;

export type Planned = Readonly<{
  columns: Extract<QueryEvent, { kind: "columns" }>["columns"];
  options: Statement["options"];
  /** All but `rowsScanned`, which is known only at the end. */
  summary: QuerySummary;
  /** The time that planning took, for a query that has to be admitted before it is dispatched. */
  admission?: Readonly<{ planningMs: number }>;
  /** It runs for its stats alone, as EXPLAIN ANALYZE asks. */
  isAnalyzed?: boolean;
  /** For a query that has to be dispatched. Otherwise its lead goes on to run it. */
  dispatch?: Readonly<{ stages: readonly Stage[]; catalog: CatalogSnapshot }>;
}>;

export type Report = Readonly<
  { runId: number } & (
    | { kind: "planned"; planned: Planned }
    /** No thread works on the run any more, but its letters may still be on their way. */
    | { kind: "ended"; outcome: SlotOutcome; multiStage: boolean }
  )
>;

export type FromWorker = Readonly<{ kind: "ready" }> | Letter | Question | Notice | Report;

/** What any thread needs in order to work on a query. */
export type Ticket = Readonly<{
  arenaIndex: number;
  owner: Owner;
  memoryBytesMax: number;
  batchRowsMax: number;
  arrivalMs: number;
  timeoutMs: number;
  stop: Int32Array;
  isSecondary: boolean;
}>;

/** Asks a peer to help with a job. `progress` is shared. */
export type Invitation = Readonly<{
  kind: "invitation";
  jobId: number;
  job: Portable<Job<unknown>>;
  unitCount: number;
  progress: Int32Array;
  ticket: Ticket;
  /** How long the query has run on its lead, so that the peer does not take it for a short one. */
  usedMs: number;
  /** The plan node whose job it is. */
  meterId: number;
}>;

export type Outcome = Readonly<{ result?: unknown; error?: ErrorData; readings?: readonly Reading[] }>;

export type BetweenPeers = Invitation | Readonly<{ kind: "outcome"; jobId: number; outcome: Outcome }>;

export function report(message: Report | Readonly<{ kind: "ready" }>): void {
  postSoon(message);
}
