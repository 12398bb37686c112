// The broker's HTTP endpoints.
import type { Context, Hono, HonoRequest } from "hono";
import { pinotErrors } from "../pinot/error-codes.ts";
import { createRoutes, limitBody } from "../pinot/http.ts";
import { readQuery } from "../pinot/query-request.ts";
import type { Broker } from "./broker.ts";
import type { Reply } from "./reply.ts";

export function brokerRoutes(broker: Broker, bodyBytesMax: number): Hono {
  return createRoutes("broker")
    .post("*", limitBody(bodyBytesMax))
    .on(["GET", "POST"], "/query/sql", ({ req }) => answerQuery(broker, req, false))
    .on(["GET", "POST"], "/query", ({ req }) => answerQuery(broker, req, true))
    .get("/queries", (context) => context.json(broker.listQueries()))
    .delete("/query/:id", (context) =>
      cancelQuery(broker, context, context.req.param("id"), context.req.query("client") === "true"),
    )
    .get("/health", (context) => context.text("OK"))
    .get("/uptime", (context) => context.text(String(Math.floor((Date.now() - broker.startTime.getTime()) / 1000))))
    .get("/start-time", (context) => context.text(broker.startTime.toISOString()));
}

export async function answerQuery(
  broker: Broker,
  request: HonoRequest,
  multiStageEndpoint: boolean,
): Promise<Response> {
  const origin = { multiStageEndpoint, database: request.header("database"), signal: request.raw.signal };
  return toResponse(await broker.answer(await readQuery(request), origin), request);
}

/** A failed query is HTTP 200, unless the client has asked for a status. */
export function toResponse({ body, error }: Reply, request: HonoRequest): Response {
  const failed = error && pinotErrors[error.code];
  const showsStatus = failed && request.header("pinot-use-http-status-for-errors")?.toLowerCase() === "true";
  return new Response(body, {
    status: showsStatus ? failed.status : 200,
    headers: { "Content-Type": "application/json", "X-Pinot-Error-Code": String(failed?.errorCode ?? -1) },
  });
}

export function cancelQuery(broker: Broker, context: Context, id: string, isClientId: boolean): Response {
  if (!broker.cancel(id, isClientId)) return context.text(`Query: ${id} not found on the broker`, 404);
  return context.text(isClientId ? `Cancelled client query: ${id}` : `Cancelled query: ${id}`);
}
