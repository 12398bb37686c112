// The last sink of a query: encodes rows as JSON on the thread that made them, and mails them to the broker.
import { fieldOf } from "../expressions/batch.ts";
import { compile } from "../expressions/compile.ts";
import { decoded, type Formula, fieldFormula } from "../expressions/formula.ts";
import type { MailboxAddress } from "../mailbox/protocol.ts";
import { MailboxSender } from "../mailbox/sender.ts";
import { heap } from "../memory/arena.ts";
import type { ResultColumn } from "../plan/query.ts";
import { createJsonEncoder } from "./encode/json-rows.ts";
import { type Execution, type Pipeline, portable, type Sink, type Steps } from "./operator.ts";
import { drain, morselCountOf } from "./pipeline.ts";

/** Gives the number of parts that were mailed: one for each morsel. */
export function* sendResult(
  rows: Pipeline,
  columns: readonly ResultColumn[],
  mailbox: MailboxAddress,
  execution: Execution,
): Steps<number> {
  const formulas = columns.map(({ id }) => decoded(fieldFormula(fieldOf(rows.fields, id))));
  yield* drain(rows, resultSink({ formulas, mailbox }), execution);
  return morselCountOf(rows);
}

type ResultPlan = Readonly<{ formulas: readonly Formula[]; mailbox: MailboxAddress }>;

const resultSink = portable("result", ({ formulas, mailbox }: ResultPlan, thread): Sink<void> => {
  const constants = thread.scratch("result");
  const columns = formulas.map((formula) => compile(formula, constants));
  const encode = createJsonEncoder(
    formulas.map(({ shape }) => shape.type),
    constants,
  );
  const sender = new MailboxSender(mailbox);
  return {
    *consume(batch, morsel) {
      yield* sender.awaitCredit(morsel);
      const vectors = columns.map((column) => column(batch));
      const { pointer, byteLength } = encode(vectors, batch.rowCount, batch.scratch);
      sender.write(morsel, heap.bytes.subarray(pointer, pointer + byteLength), batch.rowCount);
    },
    endMorsel: (morsel) => sender.endPart(morsel),
    finish: () => undefined,
  };
});
