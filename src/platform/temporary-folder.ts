// A folder that lasts no longer than the process.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** It is removed when `held` is disposed of, or else at exit. */
export function temporaryFolder(held?: AsyncDisposableStack): string {
  const folder = mkdtempSync(join(tmpdir(), "solera-"));
  const remove = () => {
    process.off("exit", remove);
    rmSync(folder, { recursive: true, force: true });
  };
  process.on("exit", remove);
  held?.defer(remove);
  return folder;
}
