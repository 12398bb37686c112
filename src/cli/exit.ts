// How a command ends: its exit code, what it says when it fails, and what a signal does to it.
import { constants } from "node:os";
import { SoleraError } from "../errors/errors.ts";
import { note } from "./terminal.ts";

const EXIT_FAILED = 1;
export const EXIT_USAGE = 2;

/** How long an interrupted command has to tidy up. */
const GRACE_MS = 3000;

/**
 * Ends the process when the command ends, since worker threads would keep it alive.
 * A command that `drains` has its own limit for that, and is cut short only by a second signal.
 */
export async function exitAfter(
  command: (interrupted: AbortSignal) => Promise<void>,
  { drains = false } = {},
): Promise<never> {
  const interrupted = watchSignals(drains);
  // A failed write also rejects `print`, which is where it is dealt with.
  process.stdout.on("error", () => {});
  try {
    await command(interrupted);
    process.exit(0);
  } catch (error) {
    if (interrupted.aborted) process.exit();
    const { code, syscall, message, stack } = error as NodeJS.ErrnoException;
    // The reader has all that it wants, as with `solera query ... | head`.
    if (code === "EPIPE") process.exit(0);
    const isExpected = error instanceof SoleraError || syscall !== undefined;
    note(`solera: ${isExpected ? message : (stack ?? error)}`);
    process.exit(EXIT_FAILED);
  }
}

function watchSignals(drains: boolean): AbortSignal {
  const interruption = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"] as const) {
    process.on(name, () => {
      process.exitCode = 128 + constants.signals[name];
      if (!drains || interruption.signal.aborted) setTimeout(() => process.exit(), GRACE_MS);
      interruption.abort();
    });
  }
  return interruption.signal;
}
