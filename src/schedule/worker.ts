// A worker thread: leads the queries that it is given, and helps with those of its peers.
import { parentPort, workerData } from "node:worker_threads";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { attachArena } from "../memory/arena.ts";
import { forgetSegments } from "../storage/segment.ts";
import type { Assignment, FromWorker, ToWorker, WorkerSetup } from "./messages.ts";
import { QueryRun } from "./run-query.ts";
import { start, type Task } from "./run-queue.ts";
import { Team } from "./team.ts";

/** Queries share an arena, and so its warm pages, until this much of it is in use. */
const CROWDED_BYTES = 2 ** 29;

const setup = workerData as WorkerSetup;
const arenas = setup.arenas.map(attachArena);
const team = new Team(setup.peers, arenas);
let catalog: CatalogSnapshot = { tables: new Map() };

parentPort?.on("message", (message: ToWorker) => {
  if (message.kind === "query") {
    lead(message);
    return;
  }
  catalog = message.catalog;
  forgetSegments(new Set(catalog.tables.values().flatMap(({ segments }) => segments.map(({ path }) => path))));
});
parentPort?.postMessage({ kind: "ready" } satisfies FromWorker);

function lead(assignment: Assignment): void {
  const crowding = arenas.map(({ pages }) => Math.max(pages.bytesUsed, CROWDED_BYTES));
  const arenaIndex = crowding.indexOf(Math.min(...crowding));
  const run = new QueryRun(assignment, { catalog, team, arenaIndex, usedMs: () => task.usedMs });
  const task: Task = { steps: run.run(), arena: arenas[arenaIndex], usedMs: 0 };
  start(task);
}
