// What the roles see of the engine. All of it is called on the main thread.
import type { Caller } from "../access/caller.ts";
import type { Admission } from "../admission/admission.ts";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import type { DataType } from "../columns/types.ts";
import type { ErrorData } from "../errors/errors.ts";
import type { MailboxRequest, MailboxStream } from "../mailbox/protocol.ts";
import type { Identity, Parameter } from "../plan/query.ts";
import type { Slot, Stage } from "../plan/stage.ts";
import type { StageStats } from "../plan/stats.ts";
import type { Settings } from "../settings/settings.ts";

export interface Engine {
  readonly admission: Admission;
  readonly threadCount: number;
  /** Queries that start from now on see these tables. Resolves once no query reads an older snapshot. */
  publish(catalog: CatalogSnapshot): Promise<void>;
  run(request: QueryRequest): RunningQuery;
  /** Runs this node's part of a query that some broker has planned. Resolves once its rows have all been taken. */
  runSlot(work: SlotWork, signal: AbortSignal): Promise<SlotOutcome>;
  /** May come before the `runSlot` of the sender, and then waits for it. */
  openMailbox(request: MailboxRequest): MailboxStream;
  /** The pages of its arenas that queries hold. */
  memoryBytesUsed(): number;
  /** Gives memory back now, as it does by itself when it has been idle for a while. */
  rest(): void;
  /** For metrics. A run is a query that stays in this process, or one slot of any other. */
  onRunEnded(listener: (run: EndedRun) => void): void;
  close(): Promise<void>;
}

export type EndedRun = Readonly<{
  /** Of a slot. */
  queryId?: string;
  isMultiStage: boolean;
  elapsedMs: number;
  stats: readonly StageStats[];
}>;

/** The way to other nodes' engines. What is awaited rejects with the code `unavailable` if the node is lost. */
export type Network = Readonly<{
  selfId: string;
  /** The work stops if `signal` aborts, or if this node is lost. */
  runSlot(work: SlotWork, signal: AbortSignal): Promise<SlotOutcome>;
  openMailbox(nodeId: string, request: MailboxRequest): MailboxStream;
  /** Those that have failed and not answered since. Queries are planned without them. */
  lostNodes(): readonly string[];
}>;

export type SlotWork = Readonly<{
  /** Unique in the cluster, and new for each attempt. */
  queryId: string;
  slot: Slot;
  /** All of the query's stages. Only the workers in `slot` have their real plans. */
  stages: readonly Stage[];
  /** The tables as the broker saw them, without their segments: the scans name those. */
  catalog: CatalogSnapshot;
  settings: Settings;
  /** Two nodes' clocks may disagree, so this is sent in place of a deadline. */
  timeLeftMs: number;
}>;

export type SlotOutcome = Readonly<{ rowsScanned: number; stats?: readonly StageStats[]; error?: ErrorData }>;

export type QueryRequest = Readonly<{
  sql: string;
  /** The values of its `?` or `$1`, in order. */
  parameters?: readonly Parameter[];
  /** Gives the plan, as if the statement began with EXPLAIN. */
  explains?: boolean;
  /** With the request's options applied. The statement's own `SET`s come on top. */
  settings: Settings;
  identity?: Identity;
  /** The query sees only this caller's tables. Without one, it sees them all. */
  caller?: Caller;
  /** Nodes to plan without, because they are known or suspected to be down. */
  excludedNodes?: readonly string[];
  /** When the query first arrived, if this is not its first attempt. */
  arrivalMs?: number;
  /** Tables on this node to read in place of the catalog's, for a query that only warms the engine. */
  sample?: CatalogSnapshot;
  /** For an EXPLAIN ANALYZE whose query has run, and has only to be described. */
  analysis?: Readonly<{ stages: readonly Stage[]; stats: readonly StageStats[] }>;
}>;

export interface RunningQuery {
  /** The query's next event. The last is always `end`. A reader that stops asking stalls the query. */
  next(): Promise<QueryEvent>;
  /** Stops the query. Nothing more needs to be read. */
  cancel(): void;
}

export type QueryEvent =
  /** Comes once, before any rows, unless planning fails. `settings` include the statement's own. */
  | Readonly<{
      kind: "columns";
      columns: readonly Readonly<{ name: string; type: DataType }>[];
      settings: Settings;
      /** Those that the text reads, even if the plan has no need to scan them. */
      tables: readonly string[];
    }>
  /** By `resultFormat`: JSON arrays with a comma before each, lines of CSV, or Arrow IPC record batches. */
  | Readonly<{ kind: "rows"; bytes: Uint8Array; rowCount: number }>
  /** The error's message is complete, with line, column and suggestion. */
  | Readonly<{ kind: "end"; summary: QuerySummary; error?: ErrorData }>;

export type QuerySummary = Readonly<{
  /** The dialect in which the query was read. */
  multiStage: boolean;
  tables: readonly string[];
  /** Rows in the tables that were scanned. */
  rowsTotal: number;
  /** Rows that passed the scans' filters. */
  rowsScanned: number;
  segmentsQueried: number;
  /** Of the workers that reported, which on an error may not be all. */
  stats: readonly StageStats[];
  /** By stage id, how many workers were planned. */
  workerCounts: readonly number[];
  /** The servers that have a part in it. One process counts as one. */
  serverCount: number;
  /** In a cluster, the stages that the broker runs itself. */
  reducingStageIds?: readonly number[];
  /** Segments that planning ruled out. */
  segmentsPruned?: number;
  /** The limit that Lite Mode has put on its leaf workers. */
  liteLeafRowsMax?: number;
}>;
