// The last sink of a stage worker: encodes rows on the thread that made them, and writes them to its outbox.
import type { Pointer, Shape, Vector } from "../../columns/vector.ts";
import { type Batch, fieldOf, Selection } from "../../expressions/batch.ts";
import { compile } from "../../expressions/compile.ts";
import { decoded, type Formula, fieldFormula } from "../../expressions/formula.ts";
import { notify, type Place } from "../../mailbox/office.ts";
import { Credit, type OutboxAddress } from "../../mailbox/protocol.ts";
import { OutboxWriter } from "../../mailbox/writer.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Expression } from "../../plan/expression.ts";
import type { Stage, StageOutput } from "../../plan/stage.ts";
import { createEncoder, type Encoding } from "../encode/encoder.ts";
import { hashKeys } from "../hashing.ts";
import { currentMeter } from "../meter.ts";
import {
  type Execution,
  formulasFor,
  type Operator,
  type Pipeline,
  portable,
  type Sink,
  type Steps,
  withOperator,
} from "../operator.ts";
import { drain } from "../pipeline.ts";
import { packBatch } from "./wire.ts";

export type Outlet = Readonly<{ place: Place; outbox: OutboxAddress; receiverCount: number }>;

/** The expressions that decide which receiver a row goes to. */
export function routingKeysOf(output: StageOutput): readonly Expression[] {
  if (output.kind !== "exchange") return [];
  const { distribution } = output;
  if (distribution.kind === "direct") return [distribution.worker];
  return distribution.kind === "hash" ? distribution.keys : [];
}

export function* send(rows: Pipeline, { columnIds, output }: Stage, outlet: Outlet, execution: Execution): Steps {
  const { place, outbox, receiverCount } = outlet;
  const columns = columnIds.map((id) => decoded(fieldFormula(fieldOf(rows.fields, id))));
  const described = columns.map(({ shape: { nullable, bounds } }) => ({ nullable, bounds }));
  notify({ kind: "start", ...place, header: { columns: described, estimatedRows: rows.estimatedRows } });

  const formulas = formulasFor(rows, execution);
  const isResult = output.kind === "broker";
  const { resultFormat = "json", csvVerbatim } = execution.settings;
  const sink = sendSink({
    outbox,
    columns,
    encoding: isResult ? { format: resultFormat, guardsFormulas: !csvVerbatim } : undefined,
    receiverCount,
    keys: receiverCount > 1 ? routingKeysOf(output).map((key) => formulas.valuesOf(key)) : [],
    hashesKeys: output.kind === "exchange" && output.distribution.kind === "hash",
    // A client gets a table's rows in their stored order, where that costs nothing.
    inOrder: rows.ordered === true || (isResult && !rows.feeds.some((feed) => feed.isStream)),
  });
  const letterCounts = yield* drain(withOperator(rows, whileWanted(outbox)), sink, execution);
  notify({ kind: "endOutbox", ...place, letterCount: letterCounts.reduce((total, count) => total + count, 0) });
}

const whileWanted = portable("while wanted", ({ credits }: OutboxAddress): Operator => {
  return { apply: (batch) => [batch], isDone: () => Atomics.load(credits, Credit.isClosed) === 1 };
});

type SendPlan = Readonly<{
  outbox: OutboxAddress;
  columns: readonly Formula[];
  /** Only for rows that go to the client. */
  encoding?: Encoding;
  receiverCount: number;
  /** With none, every receiver gets every row. */
  keys: readonly Formula[];
  hashesKeys: boolean;
  inOrder: boolean;
}>;

const sendSink = portable("send", (plan: SendPlan, thread): Sink<number> => {
  const constants = thread.scratch("exchange");
  const encode = compileEncoder(plan, constants);
  const route = compileRouter(plan, constants);
  const writer = new OutboxWriter(plan.outbox);
  return {
    *consume(batch, morsel) {
      const part = plan.inOrder ? morsel : undefined;
      yield* writer.awaitCredit(part);
      for (const [receiver, share] of route(batch)) {
        const bytes = encode(share);
        currentMeter().add("bytes", bytes.length);
        writer.write(bytes, share.rowCount, receiver, part);
      }
    },
    endMorsel(morsel) {
      if (plan.inOrder) writer.endPart(morsel);
    },
    finish() {
      writer.flush();
      currentMeter().add("messages", writer.chunkCount);
      return writer.letterCount;
    },
  };
});

function compileEncoder({ columns, encoding }: SendPlan, constants: Scratch): (batch: Batch) => Uint8Array {
  const shapes = columns.map(({ shape }) => shape);
  const evaluators = columns.map((column) => compile(column, constants));
  const vectorsOf = (batch: Batch) => evaluators.map((evaluate) => evaluate(batch));
  if (!encoding) return (batch) => packBatch(shapes, vectorsOf(batch), batch);
  const encode = createEncoder(
    encoding,
    shapes.map(({ type }) => type),
    constants,
  );
  return (batch) => {
    const { pointer, byteLength } = encode(vectorsOf(batch), batch.rowCount, batch.scratch);
    return heap.bytes.subarray(pointer, pointer + byteLength);
  };
}

type Router = (batch: Batch) => Iterable<readonly [receiver: number | undefined, share: Batch]>;

function compileRouter({ keys, hashesKeys, receiverCount }: SendPlan, constants: Scratch): Router {
  if (keys.length === 0) return (batch) => [[undefined, batch]];
  const shapes = keys.map(({ shape }) => shape);
  const evaluators = keys.map((key) => compile(key, constants));
  return function* (batch) {
    const { rowCount, scratch } = batch;
    const vectors = evaluators.map((evaluate) => evaluate(batch));
    const receivers = receiversOf(hashesKeys ? shapes : undefined, vectors, receiverCount, batch);
    const ends = scratch.filled(4 * receiverCount, 0);
    const rows = scratch.allocate(4 * rowCount);
    kernels.exchange.listByReceiver(receivers, rowCount, receiverCount, ends, rows);
    for (let receiver = 0, start = 0; receiver < receiverCount; start = heap.words[ends / 4 + receiver++]) {
      const count = heap.words[ends / 4 + receiver] - start;
      if (count > 0) yield [receiver, batch.keep(new Selection(rows + 4 * start, count, scratch))];
    }
  };
}

/** Hashes keys of the given shapes. Without shapes, the one key is the receiver's number. */
function receiversOf(
  shapes: readonly Shape[] | undefined,
  keys: readonly Vector[],
  receiverCount: number,
  batch: Batch,
): Pointer {
  const receivers = shapes ? hashKeys(shapes, keys, batch) : batch.scratch.allocate(4 * batch.rowCount);
  if (shapes) kernels.exchange.receiversOfHashes(receivers, batch.rowCount, receiverCount);
  else kernels.exchange.receiversOfNumbers(keys[0].values, keys[0].validity, batch.rowCount, receiverCount, receivers);
  return receivers;
}
