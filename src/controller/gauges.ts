// Every node with what its mailboxes hold, in one reply, for the console.
import { Hono } from "hono";
import { mailboxGauges } from "../mailbox/gauges.ts";
import type { StartupSettings } from "../settings/settings.ts";
import type { Instance, Instances } from "./instances.ts";
import { send } from "./relay.ts";
import { json } from "./replies.ts";

type Gauges = Readonly<{ outboundBytes: number; inboundBytes: number }>;

/** A frozen node must not hold up the view of the others. */
const PATIENCE_MS = 1500;

export function gaugeRoutes(instances: Instances, isCluster: boolean, settings: StartupSettings): Hono {
  async function gaugesOf(instance: Instance, request: Request): Promise<Gauges | undefined> {
    if (instance.role === "controller" || instance.state === "away") return undefined;
    if (isCluster) return fetchGauges(instance, settings, request).catch(() => undefined);
    const { outboundBytes, inboundBytes } = mailboxGauges;
    return instance.role === "server" ? { outboundBytes, inboundBytes } : undefined;
  }

  return new Hono().get("/debug/nodes", async ({ req }) => {
    const nodes = instances.all().map(async (instance) => {
      const { id, role, state, tags } = instance;
      return { id, role, state, tags, mailboxes: await gaugesOf(instance, req.raw) };
    });
    return json({ nodes: await Promise.all(nodes) });
  });
}

async function fetchGauges(
  instance: Instance,
  settings: StartupSettings,
  request: Request,
): Promise<Gauges | undefined> {
  const reply = await send(instance, settings, "/metrics", request, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const text = await reply.text();
  const [outboundBytes, inboundBytes] = ["Client", "Server"].map((side) =>
    Number(new RegExp(`^\\w*mailbox${side}UsedDirectMemory\\S* (\\S+)`, "im").exec(text)?.[1]),
  );
  return Number.isNaN(outboundBytes + inboundBytes) ? undefined : { outboundBytes, inboundBytes };
}
