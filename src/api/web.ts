// Serves the query service over the Connect and gRPC-Web protocols, which any HTTP port can carry.
import { createConnectRouter, createContextValues } from "@connectrpc/connect";
import { universalServerRequestFromFetch, universalServerResponseToFetch } from "@connectrpc/connect/protocol";
import { callerOf } from "../access/caller.ts";
import type { Broker } from "../broker/broker.ts";
import { SoleraError } from "../errors/errors.ts";
import { CALLER, queryRoutes } from "./service.ts";

export function webHandler(broker: Broker): (request: Request) => Promise<Response> {
  const router = createConnectRouter({ grpc: false });
  queryRoutes(broker)(router);
  const handlers = new Map(router.handlers.map((handler) => [handler.requestPath, handler]));
  return async (request) => {
    const { pathname } = new URL(request.url);
    const handler = handlers.get(pathname);
    if (!handler) throw new SoleraError("notFound", `The query service has no method ${pathname}.`);
    const contextValues = createContextValues().set(CALLER, callerOf(request));
    const response = await handler({ ...universalServerRequestFromFetch(request, {}), contextValues });
    return universalServerResponseToFetch(response);
  };
}
