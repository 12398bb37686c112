// The process's log: one JSON object a line, on standard error. It is silent until a node starts.
import type { Logger } from "pino";
import type { StartupSettings } from "../settings/settings.ts";

type Log = Pick<Logger, "info" | "warn" | "error" | "isLevelEnabled">;

function ignore(): void {}

/** Use as `log.warn({ requestId }, "What happened.")`, on the main thread. */
export let log: Log = { info: ignore, warn: ignore, error: ignore, isLevelEnabled: () => false };

export async function startLog({ logLevel }: StartupSettings): Promise<void> {
  // Imported here, so that a command which starts no node does not wait for it.
  const { pino } = await import("pino");
  const options = {
    level: logLevel,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level: string) => ({ level }) },
  };
  log = pino(options, process.stderr);
}
