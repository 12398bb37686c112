// What a node's command does once the node is ready: warms it up, and keeps it until it is told to stop.
import { once } from "node:events";
import { log } from "../log/log.ts";
import type { RoleNode } from "../node/member.ts";
import { readStartupSettings } from "../settings/settings.ts";
import type { Pair } from "./config.ts";

export async function serveUntil(
  interrupted: AbortSignal,
  { engine, close }: Pick<RoleNode, "engine" | "close">,
  config: readonly Pair[],
): Promise<void> {
  if (engine && readStartupSettings(config).warmsUp) {
    const { warmUp } = await import("../node/warm-up.ts");
    await warmUp(engine, interrupted).catch(({ message }) => log.warn({ error: message }, "The warm-up failed."));
  }
  if (!interrupted.aborted) await once(interrupted, "abort");
  await close();
}
