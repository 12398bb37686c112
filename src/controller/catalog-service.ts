// The controller's side of `solera.catalog.v1.CatalogService`, as routes on its HTTP port.
import { Code, ConnectError, createConnectRouter, type ServiceImpl } from "@connectrpc/connect";
import { createFetchHandler } from "@connectrpc/connect/protocol";
import { Hono } from "hono";
import type { Changes } from "../catalog/copy.ts";
import { placementsOf } from "../catalog/members.ts";
import type { SegmentStore } from "../catalog/segment-store.ts";
import { Alarm } from "../membership/alarm.ts";
import { messagesOf, QUIET_MS, toMember } from "../membership/wire.ts";
import { CatalogService } from "../rpc/generated/solera/catalog/v1/catalog_pb.ts";
import { checkCaller } from "../rpc/protocol.ts";
import { checkSecret } from "../rpc/secret.ts";
import type { StartupSettings } from "../settings/settings.ts";
import type { Coordinator } from "./coordinator.ts";

export function catalogServiceRoutes(
  coordinator: Coordinator,
  segments: SegmentStore,
  settings: StartupSettings,
): Hono {
  const interceptors = [checkSecret(settings.clusterSecret), checkCaller];
  const options = { interceptors, acceptCompression: [], readMaxBytes: settings.bodyBytesMax };
  const router = createConnectRouter(options).service(CatalogService, catalogService(coordinator, segments));
  const routes = new Hono();
  for (const handler of router.handlers) {
    const handle = createFetchHandler(handler);
    routes.post(handler.requestPath, ({ req }) => handle(req.raw));
  }
  return routes;
}

function catalogService(coordinator: Coordinator, segments: SegmentStore): ServiceImpl<typeof CatalogService> {
  const { catalog } = coordinator;
  const { catalogId } = catalog.store;
  const changed = new Alarm();
  /** Followers mostly ask the same thing, one after another. */
  let lastAnswer: Readonly<{ known: number; changes: Changes }> | undefined;
  catalog.onChange(() => {
    lastAnswer = undefined;
    changed.ring();
  });

  function changesSince(known: number): Changes {
    const nothing = { version: known, isWhole: known === 0, entries: [] };
    if (known === catalog.version) return nothing;
    if (lastAnswer?.known === known) return lastAnswer.changes;
    const changes = explained(() => catalog.store.changesSince(known)) ?? nothing;
    if (!changes.isWhole) lastAnswer = { known, changes };
    return changes;
  }

  return {
    async *follow(request, { signal }) {
      let known = request.catalogId === catalogId ? Number(request.version) : 0;
      while (!signal.aborted && !coordinator.closed.signal.aborted) {
        const changes = changesSince(known);
        yield* messagesOf(catalogId, changes);
        known = changes.version;
        if (known >= catalog.version) await changed.sleep(QUIET_MS);
      }
    },

    heartbeat(request) {
      if (request.catalogId !== catalogId) throw new ConnectError("It has another catalog", Code.Aborted);
      const member = toMember(request.node);
      const progress = { applied: Number(request.appliedVersion), released: Number(request.releasedVersion) };
      return explained(() => {
        coordinator.heartbeat(member, progress, request);
        const { applied, released } = coordinator.slowestBroker();
        return { version: BigInt(catalog.version), appliedVersion: BigInt(applied), releasedVersion: BigInt(released) };
      });
    },

    async *readSegment({ file }, { signal }) {
      explained(() => catalog.refresh());
      if (!file || !placementsOf(catalog, file.table).has(file.name)) {
        throw new ConnectError("The catalog has no such segment file.", Code.NotFound);
      }
      try {
        for await (const chunk of segments.read(file.name, signal)) yield { chunk };
      } catch (error) {
        throw ConnectError.from(error, Code.Unavailable);
      }
    },
  };
}

/** Connect would hide the message of any other error. */
function explained<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw ConnectError.from(error, Code.Unavailable);
  }
}
