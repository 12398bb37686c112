// What the main thread and the workers post to each other.
import type { MessagePort } from "node:worker_threads";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import type { ErrorData } from "../errors/errors.ts";
import type { Letter, MailboxAddress } from "../mailbox/protocol.ts";
import type { ArenaHandle } from "../memory/arena.ts";
import type { Owner } from "../memory/pages.ts";
import type { Job, Portable } from "../operators/operator.ts";
import type { QueryEvent, QueryRequest } from "./engine-api.ts";

export type WorkerSetup = Readonly<{ arenas: readonly ArenaHandle[]; peers: readonly MessagePort[] }>;

/** A query's id is also its mailbox's. `stop` is shared, and any thread ends the query by writing to it. */
export type Assignment = Readonly<{
  kind: "query";
  request: QueryRequest;
  arrivalMs: number;
  mailbox: MailboxAddress;
  stop: Int32Array;
}>;

export type ToWorker = Assignment | Readonly<{ kind: "catalog"; catalog: CatalogSnapshot }>;

export type EventOf<Kind extends QueryEvent["kind"]> = Extract<QueryEvent, { kind: Kind }>;

export type FromWorker =
  | Letter
  | Readonly<{ kind: "ready" }>
  | Readonly<{ kind: "columns"; queryId: number; event: EventOf<"columns"> }>
  /** No thread works on the query any more, but letters of its `partCount` parts may still be on their way. */
  | Readonly<{ kind: "end"; queryId: number; partCount: number; event: EventOf<"end"> }>;

/** What any thread needs in order to work on a query. */
export type Ticket = Readonly<{
  arenaIndex: number;
  owner: Owner;
  memoryBytesMax: number;
  batchRowsMax: number;
  arrivalMs: number;
  timeoutMs: number;
  stop: Int32Array;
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
}>;

export type Outcome = Readonly<{ result?: unknown; error?: ErrorData }>;

export type BetweenPeers = Invitation | Readonly<{ kind: "outcome"; jobId: number; outcome: Outcome }>;
