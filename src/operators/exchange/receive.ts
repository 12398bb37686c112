// The rows that another stage's workers send to this one.
import { boundsOfType, hull, shapeOf } from "../../columns/bounds.ts";
import { assert } from "../../errors/errors.ts";
import { Batch, type Field, fieldsFrom } from "../../expressions/batch.ts";
import { answerTo, ask, notify, type Place } from "../../mailbox/office.ts";
import { discard } from "../../mailbox/protocol.ts";
import { columnsOf, type Shared } from "../../plan/plan.ts";
import type { Stage } from "../../plan/stage.ts";
import { currentMeter } from "../meter.ts";
import {
  type Demand,
  type Execution,
  formulasFor,
  type Pipeline,
  portable,
  type Source,
  type Steps,
  type Thread,
} from "../operator.ts";
import { type MergePlan, mergeSorted, planMerge } from "../sort/merge.ts";
import { filtersBelow, renamedTo } from "../spool.ts";
import { exportFilters } from "./key-filters.ts";
import { unpackBatches } from "./wire.ts";

export type Inlet = Readonly<{ place: Place; fields: readonly Field[] }>;

/** Opening the mailboxes is what starts the senders, which so know this worker's runtime filters. */
export function* receive(
  plan: Shared,
  sender: Stage,
  place: Place,
  demand: Demand,
  execution: Execution,
): Steps<Pipeline> {
  const filters = exportFilters(filtersBelow(plan, demand));
  const headers = yield* answerTo(ask("open", place, { filters }));
  const types = new Map(columnsOf(plan).map(({ type }, position) => [plan.columnIds[position], type]));
  const fields = sender.columnIds.map((id, index): Field => {
    const type = types.get(id);
    assert(type, "a stage to send only what is read");
    const described = headers.map(({ columns }) => columns[index]);
    const bounds = hull(described.map((column) => column.bounds ?? boundsOfType(type)));
    return {
      ...shapeOf(
        type,
        described.some((column) => column.nullable),
        bounds,
      ),
      id,
    };
  });

  const sent = headers.reduce((total, header) => total + header.estimatedRows, 0);
  const estimatedRows = Math.min(sent, Math.max(plan.estimatedRows ?? sent, ROWS_PER_THREAD_MIN));
  const inlet = { place, fields };
  const rows: Pipeline = { fields: fieldsFrom(fields), feeds: [], estimatedRows };
  const { output } = sender;
  if (output.kind === "exchange" && output.distribution.kind === "merge") {
    const { keys } = output.distribution;
    const merge =
      keys.length > 0
        ? planMerge(fields, keys, formulasFor(rows, execution), execution.lasting("exchange"))
        : undefined;
    const source = mergingSource({ inlet, merge, senderCount: headers.length });
    return renamedTo(plan, {
      ...rows,
      feeds: [{ source, morselCount: 1, operators: [], isStream: true }],
      ordered: true,
    });
  }
  const morselCount = Math.min(execution.threadCount, Math.ceil((sent + 1) / ROWS_PER_THREAD_MIN));
  return renamedTo(plan, {
    ...rows,
    feeds: [{ source: inboxSource(inlet), morselCount, operators: [], isStream: true }],
  });
}

const ROWS_PER_THREAD_MIN = 2 ** 14;

const inboxSource = portable("inbox", (inlet: Inlet, thread): Source => {
  const read = inboxReader(inlet, thread);
  return closable(inlet, () => read());
});

const mergingSource = portable(
  "merging inbox",
  ({ inlet, merge, senderCount }: { inlet: Inlet; merge?: MergePlan; senderCount: number }, thread): Source => {
    const streams = Array.from({ length: senderCount }, (_, sender) => inboxReader(inlet, thread)(sender));
    return closable(inlet, () => (merge ? mergeSorted(merge, streams, thread) : inTurn(streams)));
  },
);

function* inTurn(streams: readonly Iterable<Batch>[]): Iterable<Batch> {
  for (const stream of streams) yield* stream;
}

function closable({ place }: Inlet, read: () => Iterable<Batch>): Source {
  return Object.assign(read, { abandon: () => notify({ kind: "closeInbox", ...place }) });
}

/** Reads the batches of one sender, or of any. An empty batch says what to wait for. */
function inboxReader({ place, fields }: Inlet, thread: Thread): (sender?: number) => Iterable<Batch> {
  const chunkScratch = thread.scratch("exchange");
  const batchScratch = thread.scratch("exchange");
  return function* (sender) {
    // Asking for the next chunk before working on this one hides the round trip.
    for (let pending = ask("take", place, { sender }); ; ) {
      if (!pending.hasArrived()) yield Batch.waitingFor(pending.arrived, batchScratch);
      const chunk = pending.result();
      if (!chunk) return;
      currentMeter().add("messages", 1);
      currentMeter().add("bytes", chunk.bytes.length);
      if (!chunk.isLast) pending = ask("take", place, { sender });
      chunkScratch.reset();
      const copy = { start: chunkScratch.copyOf(chunk.bytes), byteLength: chunk.bytes.length };
      discard(chunk.bytes);
      yield* unpackBatches(fields, copy, batchScratch);
      if (chunk.isLast) return;
    }
  };
}
