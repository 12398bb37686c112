// Opens a role's HTTP port, which answers 503 until the role has something to serve.
import { hostname } from "node:os";
import type { Role } from "../access/users.ts";
import { SoleraError } from "../errors/errors.ts";
import { log, startLog } from "../log/log.ts";
import { failure } from "../pinot/http.ts";
import { type Handler, listen } from "../platform/http-server.ts";
import { identityOf, schemeOf } from "../platform/tls.ts";
import { startupSettings } from "../settings/node.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { gate } from "./gate.ts";

export type Port = AsyncDisposable &
  Readonly<{
    host: string;
    port: number;
    url: string;
    serve(handler: Handler): void;
    /** Turns new requests away. */
    refuse(): void;
  }>;

/** `flag` is how the user can choose another port. */
export async function openPort(role: Role, settings: StartupSettings, flag = "--port"): Promise<Port> {
  await startLog(settings);
  const listenHost = settings.host;
  const host = advertisedHost(listenHost);
  let handler: Handler = () => failure(503, "Solera is starting.");
  const guarded = gate(role, settings, { listenHost, advertisedHost: host }, (request) => handler(request));
  const busy = `The ${role} is working on ${settings.requestsMax} requests. Try again, or raise ${startupSettings.requestsMax.config}.`;
  const limited = (request: Request, count: number) =>
    count > settings.requestsMax ? failure(503, busy) : guarded(request);
  const identity = identityOf(settings);
  try {
    const { port, close } = listen(listenHost, settings[`${role}Port`], limited, identity);
    return {
      host,
      port,
      url: `${schemeOf(settings)}://${host}:${port}`,
      serve(next) {
        handler = next;
      },
      refuse() {
        handler = () => failure(503, "Solera is stopping.");
      },
      [Symbol.asyncDispose]: close,
    };
  } catch (error) {
    if (!(error instanceof SoleraError)) throw error;
    throw new SoleraError(error.code, `${error.message} Give the ${role} another with ${flag}.`);
  }
}

export function warn(sentence: string): void {
  log.warn(sentence);
}

/** As it goes in a URL. */
function advertisedHost(listenHost: string): string {
  if (listenHost === "0.0.0.0" || listenHost === "::") return hostname().toLowerCase();
  if (listenHost === "127.0.0.1") return "localhost";
  return listenHost.includes(":") ? `[${listenHost}]` : listenHost;
}
