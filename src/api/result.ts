// A running query as the parts of the service's reply.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ActiveQuery } from "../broker/active-query.ts";
import { typeText } from "../columns/types.ts";
import { fromErrorData } from "../errors/errors.ts";
import type { Outcome } from "../pinot/query-reply.ts";
import { type OperatorStats, sumOf, totalOf } from "../plan/stats.ts";
import { arrowSchema } from "../results/arrow.ts";
import type { OperatorSchema, QueryResponseSchema, StatsSchema } from "../rpc/generated/solera/query/v1/query_pb.ts";

type Part = MessageInitShape<typeof QueryResponseSchema>;

const decoder = new TextDecoder();

/** Asks the engine for rows only as fast as the client takes them. */
export async function* partsOf(query: ActiveQuery): AsyncIterable<Part> {
  const isArrow = query.settings.resultFormat === "arrow";
  try {
    for (let step = await query.next(); step; step = await query.next()) {
      if (step.kind === "columns") {
        const header = {
          queryId: query.outcome().requestId,
          columns: step.columns.map(({ name, type }) => ({ name, type: typeText(type) })),
          arrowSchema: isArrow ? arrowSchema(step.columns) : undefined,
        };
        yield { part: { case: "header", value: header } };
      } else if (!query.settings.dropsRows) {
        const { bytes, rowCount } = step;
        if (isArrow) yield { part: { case: "arrow", value: { rowCount, ipc: bytes } } };
        else yield { part: { case: "rows", value: { rowCount, json: jsonArrayOf(bytes) } } };
      }
    }
    yield { part: { case: "stats", value: statsOf(succeeded(query)) } };
  } finally {
    query.cancel();
  }
}

/** For the small results that the service itself reads. */
export async function allRows<Row>(query: ActiveQuery): Promise<Row[]> {
  const chunks: Row[][] = [];
  for (let step = await query.next(); step; step = await query.next()) {
    if (step.kind === "rows") chunks.push(JSON.parse(jsonArrayOf(step.bytes)));
  }
  succeeded(query);
  return chunks.flat();
}

/** Each row has a comma before it. */
function jsonArrayOf(rows: Uint8Array): string {
  return `[${decoder.decode(rows.subarray(1))}]`;
}

function succeeded(query: ActiveQuery): Outcome {
  const outcome = query.outcome();
  if (outcome.error) throw fromErrorData(outcome.error);
  return outcome;
}

function statsOf({ rowCount, elapsedMs, summary }: Outcome): MessageInitShape<typeof StatsSchema> {
  const stages = summary?.stats ?? [];
  const scans = totalOf(stages, "scan");
  return {
    rowCount: BigInt(rowCount),
    elapsedMs,
    rowsScanned: BigInt(scans.rows ?? 0),
    rowsTotal: BigInt(scans.rowsTotal ?? 0),
    segmentsQueried: BigInt(scans.segments ?? 0),
    partial: Boolean(sumOf(stages, "overflows")),
    stages: stages.map(({ stageId, workerCount, operators }) => {
      return { id: stageId, workerCount, operators: operators.map(describeOperator) };
    }),
  };
}

function describeOperator(operator: OperatorStats): MessageInitShape<typeof OperatorSchema> {
  const { kind, inputCount, counts, table, senderId } = operator;
  return {
    kind: kind === "shared" ? "receive" : kind,
    inputCount,
    rowCount: BigInt(counts.rows ?? 0),
    cpuMs: counts.cpuMs,
    byteCount: BigInt(counts.bytes ?? 0),
    table,
    senderId,
    overflowed: Boolean(counts.overflows),
  };
}
