// Opens a broker's port for gRPC, if its settings ask for one.
import type { Broker } from "../broker/broker.ts";
import type { Handler } from "../platform/http-server.ts";
import { schemeOf } from "../platform/tls.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { gate } from "./gate.ts";

type GrpcPort = AsyncDisposable & Readonly<{ url: string }>;

export async function openGrpcPort(
  broker: Broker,
  settings: StartupSettings,
  host: string,
): Promise<GrpcPort | undefined> {
  if (settings.grpcPort < 0) return undefined;
  const { startGrpcServer } = await import("../api/grpc.ts");
  const address = { listenHost: settings.host, advertisedHost: host };
  const server = await startGrpcServer(broker, settings, (handler: Handler) =>
    gate("broker", settings, address, handler),
  );
  return { ...server, url: `${schemeOf(settings)}://${host}:${server.port}` };
}
