// Endpoints that check queries without running them.
import { Hono, type HonoRequest } from "hono";
import { callerOf } from "../access/caller.ts";
import { fromErrorData, SoleraError, toErrorData } from "../errors/errors.ts";
import { pinotErrors } from "../pinot/error-codes.ts";
import { isObject, parseBody } from "../pinot/http.ts";
import type { Outcome } from "../pinot/query-reply.ts";
import { readQuery } from "../pinot/query-request.ts";
import type { Broker } from "./broker.ts";

/** The controller has these too. */
export const VALIDATION_PATHS = ["/query/sql/validateSyntax", "/validateMultiStageQuery", "/query/tableNames"];

const QUERY_COUNT_MAX = 10_000;

export function validationRoutes(broker: Broker): Hono {
  const [syntaxPath, planPath, tablesPath] = VALIDATION_PATHS;
  return new Hono()
    .post(syntaxPath, async ({ req }) => Response.json(await checkSyntax((await readQuery(req)).sql)))
    .post(planPath, async ({ req }) => {
      const verdicts: object[] = [];
      for (const sql of await queriesIn(req)) {
        const { error } = await plan(broker, sql, req);
        const errorCode = error ? pinotErrors[error.code].name : null;
        verdicts.push({ errorMessage: error?.message ?? null, errorCode, sql, compiledSuccessfully: !error });
      }
      return Response.json(verdicts);
    })
    .post(tablesPath, async ({ req }) => {
      const names = new Set<string>();
      for (const sql of await queriesIn(req)) {
        const { error, summary } = await plan(broker, sql, req);
        if (error) throw fromErrorData(error);
        for (const name of summary?.tables ?? []) names.add(name);
      }
      return Response.json([...names]);
    });
}

async function checkSyntax(sql: string): Promise<object> {
  // The main thread has no other use for the parser.
  const [{ parse }, { describeError }] = await Promise.all([
    import("../sql/parse.ts"),
    import("../errors/describe.ts"),
  ]);
  try {
    parse(sql);
    return { valid: true, sqlType: "DQL" };
  } catch (error) {
    return { valid: false, errorMessage: describeError(toErrorData(error), sql).message };
  }
}

async function plan(broker: Broker, sql: string, { raw }: HonoRequest): Promise<Outcome> {
  const database = raw.headers.get("database") ?? undefined;
  // A signal for each query, so that listeners do not pile up on the request's.
  const origin = { multiStageEndpoint: true, database, caller: callerOf(raw), signal: AbortSignal.any([raw.signal]) };
  raw.signal.throwIfAborted();
  const query = broker.start({ sql, options: new Map(), explains: true }, origin);
  while (await query.next());
  return query.outcome();
}

/** Pinot's releases differ: the body is a list of queries, or has one in `sql` or several in `sqls`. */
async function queriesIn(request: HonoRequest): Promise<string[]> {
  const body = parseBody(await request.text(), "The body");
  if (isObject(body) && (body.schemas || body.tableConfigs)) {
    throw new SoleraError("badInput", "Queries are checked against the stored tables, not against those in the body.");
  }
  const queries = isObject(body) ? (body.sqls ?? [body.sql]) : body;
  if (!Array.isArray(queries) || queries.some((sql) => typeof sql !== "string")) {
    throw new SoleraError("badInput", "The request needs a query as text in 'sql', or a list of them in 'sqls'.");
  }
  if (queries.length > QUERY_COUNT_MAX) {
    throw new SoleraError("badInput", `One request may have at most ${QUERY_COUNT_MAX} queries.`);
  }
  return queries;
}
