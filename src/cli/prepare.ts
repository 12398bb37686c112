// Runs before every `bun run` entry: installs packages and builds kernels and the console, if they are missing or stale.
// It has to work before anything is installed, and leaves standard output to the command that follows.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildKernels } from "../kernels/build.ts";
import { bundleConsole } from "../platform/console-bundle.ts";

const ROOT = join(import.meta.dirname, "../..");
const STAMP_PATH = join(ROOT, "node_modules/.solera-stamp");

const wantsKernels = !process.argv.includes("--packages-only");

if (!existsSync(STAMP_PATH) || readFileSync(STAMP_PATH, "utf8") !== fingerprintPackages()) {
  if (process.stderr.isTTY) process.stderr.write("Installing packages and building kernels...\n");
  runBun("install");
  writeFileSync(STAMP_PATH, fingerprintPackages());
  // A process remembers which packages were missing when it started, so a new one has to load the compiler.
  if (wantsKernels) for (const script of ["src/kernels/build.ts", "src/platform/console-bundle.ts"]) runBun(script);
} else if (wantsKernels) {
  await buildKernels();
  await bundleConsole();
}

function fingerprintPackages(): string {
  const hash = createHash("sha256");
  for (const name of ["package.json", "bun.lock"]) hash.update(readFileSync(join(ROOT, name)));
  return hash.digest("hex");
}

function runBun(command: string): void {
  const { status, stdout, stderr } = spawnSync(process.execPath, [command], { cwd: ROOT, encoding: "utf8" });
  if (status === 0) return;
  process.stderr.write(`${stdout}${stderr}\nsolera: \`bun ${command}\` failed.\n`);
  process.exit(1);
}
