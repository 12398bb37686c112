// A worker thread: leads the runs that it is given, and helps with those of its peers.

import { parentPort, workerData } from "node:worker_threads";
import { givesWay } from "../admission/policy.ts";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { acceptAnswer } from "../mailbox/office.ts";
import { discardFreePages, discardWhenIdle } from "../memory/idle.ts";
import { joinNode, NodeMemory } from "../memory/node-memory.ts";
import type { Steps } from "../operators/operator.ts";
import { keepTo } from "../platform/cores.ts";
import { collectGarbage, collectYoungGarbage } from "../platform/garbage.ts";
import { forgetSegments, releaseSegmentPages } from "../storage/segment.ts";
import { shareVerifiedRegions } from "../storage/verified-regions.ts";
import { Arenas } from "./arenas.ts";
import { updated } from "./catalog-update.ts";
import { stopEvictedRuns } from "./eviction.ts";
import { type QueryAssignment, report, type SlotAssignment, type ToWorker, type WorkerSetup } from "./messages.ts";
import { QueryRun } from "./run-query.ts";
import { type Account, startSoon } from "./run-queue.ts";
import { runSlot } from "./run-slot.ts";
import { Team } from "./team.ts";

/** Queries share an arena, and so its warm pages, until this much of it is in use. */
const CROWDED_BYTES = 2 ** 29;
/** This many small queries leave some tens of megabytes of garbage. */
const RUNS_PER_COLLECTION = 256;

const setup = workerData as WorkerSetup;
const arenas = new Arenas(setup.arenas, setup.pageTables);
const memory = new NodeMemory(setup.memory, arenas.pageTables);
joinNode(memory);
shareVerifiedRegions(setup.verifiedRegions);
stopEvictedRuns(memory);
const team = new Team(setup.peers, arenas);
let held: CatalogSnapshot = { tables: new Map() };
let runCount = 0;

parentPort?.on("message", (message: ToWorker) => {
  if (message.kind === "answer") acceptAnswer(message);
  else if (message.kind === "catalog") hold(updated(held, message.update));
  else if (message.kind === "rest") rest();
  else lead(message);
});
if (setup.core !== undefined) keepTo([setup.core]);
report({ kind: "ready" });

function hold(catalog: CatalogSnapshot): void {
  held = catalog;
  // A cluster's broker opens no segment, and may know of very many.
  if (catalog.nodes) return;
  forgetSegments(new Set(catalog.tables.values().flatMap(({ segments }) => segments.map(({ path }) => path))));
}

function rest(): void {
  arenas.attached.forEach(discardFreePages);
  releaseSegmentPages();
  collectGarbage();
}

function lead(assignment: QueryAssignment | SlotAssignment): void {
  if (++runCount % RUNS_PER_COLLECTION === 0) collectYoungGarbage();
  const arenaIndex = chooseArena(assignment.kind === "slot" ? assignment.work.slot.index : 0);
  const arena = arenas.at(arenaIndex);
  discardWhenIdle(arena);
  const isSecondary = assignment.kind === "slot" && givesWay(assignment.work.settings);
  const account: Account = { usedMs: 0, stop: assignment.stop, isSecondary };
  const surroundings = { held, team, arenaIndex, memory, usedMs: () => account.usedMs };
  const spawn = (steps: Steps) => new Promise<void>((onEnd) => startSoon({ steps, arena, account, onEnd }));
  spawn(
    assignment.kind === "slot"
      ? runSlot(assignment, surroundings, spawn)
      : new QueryRun(assignment, surroundings).run(),
  );
}

/** A query's slots start from different arenas, so that between them they can hold more than one arena does. */
function chooseArena(slotIndex: number): number {
  const { pageTables } = arenas;
  const candidates = pageTables.map((_, offset) => (slotIndex + offset) % pageTables.length);
  const crowding = candidates.map((index) => Math.max(pageTables[index].bytesUsed, CROWDED_BYTES));
  return candidates[crowding.indexOf(Math.min(...crowding))];
}
