// How a command ends: its exit code, and what it says when it fails.
import { SoleraError } from "../errors/errors.ts";
import { note } from "./terminal.ts";

export const EXIT_FAILED = 1;
export const EXIT_USAGE = 2;

/** Worker threads would keep the process alive, so it is ended here. */
export async function exitAfter(command: () => Promise<void>): Promise<never> {
  // A failed write also rejects `print`, which is where it is dealt with.
  process.stdout.on("error", () => {});
  try {
    await command();
    process.exit(0);
  } catch (error) {
    const { code, syscall, message, stack } = error as NodeJS.ErrnoException;
    // The reader has all that it wants, as with `solera query ... | head`.
    if (code === "EPIPE") process.exit(0);
    const isExpected = error instanceof SoleraError || syscall !== undefined;
    note(`solera: ${isExpected ? message : (stack ?? error)}`);
    process.exit(EXIT_FAILED);
  }
}
