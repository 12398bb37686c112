// The public query service, whichever protocol it is called over.
import { type ConnectRouter, createContextKey, type HandlerContext, type ServiceImpl } from "@connectrpc/connect";
import { NOBODY } from "../access/caller.ts";
import { WINDOW_FUNCTIONS } from "../bind/windows.ts";
import type { ActiveQuery } from "../broker/active-query.ts";
import type { Broker } from "../broker/broker.ts";
import { SoleraError } from "../errors/errors.ts";
import { aggregateNames } from "../functions/aggregate/resolve.ts";
import { scalarNames } from "../functions/scalar.ts";
import { Format, QueryService, type Value } from "../rpc/generated/solera/query/v1/query_pb.ts";
import type { ResultFormat } from "../settings/results.ts";
import { failing, toConnectError } from "./errors.ts";
import { toParameter } from "./parameters.ts";
import { allRows, partsOf } from "./result.ts";

/** Whoever the gate let in. */
export const CALLER = createContextKey(NOBODY);

type Asked = Readonly<{ sql: string; parameters?: Value[]; options: Record<string, string>; explains?: boolean }>;

const COLUMNS_SQL = `SELECT table_name, column_name, data_type FROM information_schema.columns
  ORDER BY table_name, ordinal_position`;

export function queryRoutes(broker: Broker): (router: ConnectRouter) => void {
  function start(asked: Asked, context: HandlerContext, format: ResultFormat = "json"): ActiveQuery {
    const { sql, parameters = [], options, explains } = asked;
    const submission = {
      sql,
      parameters: parameters.map(toParameter),
      options: new Map(Object.entries(options)),
      explains,
    };
    const { requestHeader, signal, values } = context;
    const database = requestHeader.get("database") ?? undefined;
    return broker.start(submission, { multiStageEndpoint: true, format, database, caller: values.get(CALLER), signal });
  }

  const service: ServiceImpl<typeof QueryService> = {
    async *query(request, context) {
      try {
        yield* partsOf(start(request, context, request.format === Format.ARROW ? "arrow" : "json"));
      } catch (error) {
        // What a deadline stops is not just cancelled.
        throw context.signal.aborted ? context.signal.reason : toConnectError(error);
      }
    },

    explain: failing(async (request, context) => {
      return { plan: planText(await allRows(start({ ...request, explains: true }, context))) };
    }),

    // Through a query, so that it lists just what the caller's queries can read.
    listTables: failing(async ({ database }, context) => {
      const rows = await allRows<string[]>(start({ sql: COLUMNS_SQL, options: database ? { database } : {} }, context));
      const tables = Array.from(
        Map.groupBy(rows, ([table]) => table),
        ([table, columns]) => ({ name: table, columns: columns.map(([, name, type]) => ({ name, type })) }),
      );
      return { tables };
    }),

    listQueries: (_request, { values }) => ({
      queries: Object.entries(broker.listQueries(values.get(CALLER))).map(([queryId, sql]) => {
        return { queryId, sql, elapsedMs: broker.active.get(queryId)?.outcome().elapsedMs };
      }),
    }),

    cancel: failing(async ({ queryId }, { values }) => {
      if (broker.cancel(queryId, false, values.get(CALLER))) return {};
      throw new SoleraError("notFound", `No query ${queryId} is running on this broker.`);
    }),

    listFunctions: () => ({
      scalars: scalarNames().sort(),
      aggregates: aggregateNames().toSorted(),
      windows: Array.from(WINDOW_FUNCTIONS.values(), ({ name }) => name).sort(),
    }),
  };
  return (router) => router.service(QueryService, service);
}

/** The MSE dialect has the plan in one row. The SSE dialect has a row for each line, which names its parent. */
function planText(
  rows: readonly ([sql: string, plan: string] | [line: string, id: number, parentId: number])[],
): string {
  const depths = new Map<number, number>();
  const lines = rows.map((row) => {
    if (row.length === 2) return row[1];
    const [line, id, parentId] = row;
    const depth = (depths.get(parentId) ?? -1) + 1;
    depths.set(id, depth);
    return `${"  ".repeat(depth)}${line}\n`;
  });
  return lines.join("");
}
