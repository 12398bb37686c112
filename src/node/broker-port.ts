// What a broker answers on its HTTP port, alone or beside the other roles.
import type { Hono } from "hono";
import { apiRoutes } from "../api/routes.ts";
import type { Broker } from "../broker/broker.ts";
import { cursorRoutes } from "../broker/cursor-routes.ts";
import type { Cursors } from "../broker/cursors.ts";
import { brokerRoutes } from "../broker/routes.ts";

export function brokerPortRoutes(broker: Broker, cursors: Cursors, routingTable: Hono, bodyBytesMax: number): Hono {
  return brokerRoutes(broker, bodyBytesMax)
    .route("/", apiRoutes(broker))
    .route("/", cursorRoutes(cursors))
    .route("/", routingTable);
}
