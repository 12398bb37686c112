// Bundles the query console for browsers, if its source has changed.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const ROOT = join(import.meta.dirname, "../..");
export const CONSOLE_FOLDER = join(ROOT, "build/console");
const STAMP_PATH = join(CONSOLE_FOLDER, "stamp");

const SOURCE_FOLDERS = ["src/console", "src/client", "src/results", "src/rpc/generated/solera/query"];
const SOURCE_FILES = ["src/columns/decimal.ts", "src/catalog/file-names.ts", "bun.lock"];

export async function bundleConsole(): Promise<void> {
  const stamp = fingerprint();
  if (existsSync(STAMP_PATH) && readFileSync(STAMP_PATH, "utf8") === stamp) return;
  const { outputs } = await Bun.build({
    entrypoints: ["main.tsx", "main.css"].map((name) => join(ROOT, "src/console", name)),
    target: "browser",
    minify: true,
    jsx: { runtime: "automatic", importSource: "preact", development: false },
  });
  mkdirSync(CONSOLE_FOLDER, { recursive: true });
  for (const output of outputs) {
    // Renamed into place, so that a running controller never serves half a file.
    const path = join(CONSOLE_FOLDER, basename(output.path));
    writeFileSync(`${path}.${process.pid}`, await output.text());
    renameSync(`${path}.${process.pid}`, path);
  }
  writeFileSync(STAMP_PATH, stamp);
}

function fingerprint(): string {
  const listed = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true }),
  );
  const paths = listed.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const hash = createHash("sha256");
  for (const path of [...paths.sort(), ...SOURCE_FILES.map((file) => join(ROOT, file))])
    hash.update(readFileSync(path));
  return hash.digest("hex");
}

if (import.meta.main) await bundleConsole();
