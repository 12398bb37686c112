// The broker's HTTP endpoints.
import type { Context, Hono, HonoRequest } from "hono";
import { callerOf } from "../access/caller.ts";
import { pinotErrors } from "../pinot/error-codes.ts";
import { createRoutes, limitBody } from "../pinot/http.ts";
import { readQuery } from "../pinot/query-request.ts";
import type { ResultFormat } from "../settings/results.ts";
import type { Broker } from "./broker.ts";
import { formatAcceptedBy, MEDIA_TYPES } from "./formats.ts";
import type { Reply } from "./reply.ts";
import { validationRoutes } from "./validation.ts";

export function brokerRoutes(broker: Broker, bodyBytesMax: number): Hono {
  return createRoutes("broker")
    .post("*", limitBody(bodyBytesMax))
    .on(["GET", "POST"], "/query/sql", (context) => answerQuery(broker, context, false))
    .on(["GET", "POST"], "/query", (context) => answerQuery(broker, context, true))
    .route("/", validationRoutes(broker))
    .get("/queries", (context) => context.json(broker.listQueries(callerOf(context.req.raw))))
    .delete("/query/:id", (context) =>
      cancelQuery(broker, context, context.req.param("id"), context.req.query("client") === "true"),
    )
    .get("/health", (context) => context.text("OK"))
    .get("/uptime", (context) => context.text(String(Math.floor((Date.now() - broker.startTime.getTime()) / 1000))))
    .get("/start-time", (context) => context.text(broker.startTime.toISOString()));
}

export async function answerQuery(broker: Broker, context: Context, multiStageEndpoint: boolean): Promise<Response> {
  const request = context.req;
  const format = formatAcceptedBy(context);
  const origin = {
    multiStageEndpoint,
    format,
    database: request.header("database"),
    caller: callerOf(request.raw),
    signal: request.raw.signal,
  };
  return toResponse(await broker.answer(await readQuery(request), origin), request, format);
}

/** A failed query is HTTP 200, unless it is forbidden, or the client wants a status or a format that holds no error. */
export function toResponse(
  { body, error, hasRows }: Reply,
  request: HonoRequest,
  format: ResultFormat = "json",
): Response {
  const failed = error && pinotErrors[error.code];
  const wantsStatus = format !== "json" || request.header("pinot-use-http-status-for-errors")?.toLowerCase() === "true";
  return new Response(body, {
    status: failed && (wantsStatus || error.code === "forbidden") ? failed.status : 200,
    headers: {
      "Content-Type": MEDIA_TYPES[hasRows ? format : "json"],
      "X-Pinot-Error-Code": String(failed?.errorCode ?? -1),
    },
  });
}

export function cancelQuery(broker: Broker, context: Context, id: string, isClientId: boolean): Response {
  if (!broker.cancel(id, isClientId, callerOf(context.req.raw)))
    return context.text(`Query: ${id} not found on the broker`, 404);
  return context.text(isClientId ? `Cancelled client query: ${id}` : `Cancelled query: ${id}`);
}
