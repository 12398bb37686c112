// The controllers of a cluster as a broker or server calls them: one at a time, and the next when that one fails.
import { type Client, Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-node";
import { SoleraError } from "../errors/errors.ts";
import { schemeOf, trustOf } from "../platform/tls.ts";
import { CatalogService } from "../rpc/generated/solera/catalog/v1/catalog_pb.ts";
import { introduce } from "../rpc/protocol.ts";
import { showSecret, WRONG_SECRET } from "../rpc/secret.ts";
import type { StartupSettings } from "../settings/settings.ts";

export type CatalogClient = Client<typeof CatalogService>;

/** After these, trying again is of no use. */
const REFUSALS = [Code.FailedPrecondition, Code.Unauthenticated, Code.PermissionDenied, Code.Unimplemented];

export class Controllers {
  private readonly urls: readonly string[];
  private readonly clients: readonly CatalogClient[];
  private current: number;
  /** Aborts when the controller in use is given up, so that all calls move on together. */
  private inUse = new AbortController();

  constructor(settings: StartupSettings) {
    this.urls = settings.controllerUrls.split(",").map((url) => controllerUrlOf(url, schemeOf(settings)));
    this.clients = this.urls.map((baseUrl) => {
      const options = { baseUrl, interceptors: [introduce, showSecret(settings.clusterSecret)], acceptCompression: [] };
      return createClient(
        CatalogService,
        createConnectTransport({ ...options, httpVersion: "1.1", nodeOptions: trustOf(settings) }),
      );
    });
    // So that nodes spread over the controllers.
    this.current = Math.floor(Math.random() * this.urls.length);
  }

  /** A failure has the code `unavailable` if another try may do better. `work` must stop when its signal aborts. */
  async call<Result>(work: (client: CatalogClient, abandoned: AbortSignal) => Promise<Result>): Promise<Result> {
    const { current, inUse } = this;
    try {
      return await work(this.clients[current], inUse.signal);
    } catch (error) {
      if (inUse === this.inUse) this.moveOn();
      const { code, rawMessage } = ConnectError.from(error);
      const reason = code === Code.Unauthenticated ? WRONG_SECRET : rawMessage || Code[code];
      const kind = REFUSALS.includes(code) ? "conflict" : "unavailable";
      throw new SoleraError(kind, `The controller ${this.urls[current]} failed: ${reason.replace(/\.$/, "")}.`);
    }
  }

  /** Each in turn from the one in use, which a failure here does not change. */
  all(): CatalogClient[] {
    return this.clients.map((_, offset) => this.clients[(this.current + offset) % this.clients.length]);
  }

  /** Cuts off the calls under way. */
  moveOn(): void {
    this.current = (this.current + 1) % this.clients.length;
    const abandoned = this.inUse;
    this.inUse = new AbortController();
    abandoned.abort();
  }
}

function controllerUrlOf(given: string, scheme: string): string {
  const text = given.trim();
  const url = URL.parse(text.includes("://") ? text : `${scheme}://${text}`);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new SoleraError("badInput", `A controller must be an HTTP address, not '${text}'.`);
  }
  if (scheme === "https" && url.protocol !== "https:") {
    throw new SoleraError("badInput", `A node with TLS needs an https:// address for its controller, not '${text}'.`);
  }
  return url.origin;
}
