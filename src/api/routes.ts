// Mounts the query service on an HTTP port. It is loaded by its first call, so that a node starts without it.
import { Hono } from "hono";
import type { Broker } from "../broker/broker.ts";

export const SERVICE_PATH = "/solera.query.v1.QueryService/:method";

export function apiRoutes(broker: Broker): Hono {
  let loading: Promise<(request: Request) => Promise<Response>> | undefined;
  return new Hono().post(SERVICE_PATH, async ({ req }) => {
    loading ??= import("./web.ts").then(({ webHandler }) => webHandler(broker));
    return (await loading)(req.raw);
  });
}
