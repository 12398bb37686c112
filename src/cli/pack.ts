// Builds what the package ships besides its source: kernels, the console, the bundle and type declarations.
// As the `prepare` script, it builds only for an install from git, and not for a clone's own install.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildKernels } from "../kernels/build.ts";
import { bundleConsole } from "../platform/console-bundle.ts";
import { BUNDLE_FOLDER, isInstalled, ROOT } from "../platform/installed.js";
import { bundlePackage } from "../platform/package-bundle.ts";

/** The bundle is in the last, as it is the sign that all is there. */
const BUILT_FOLDERS = ["asm/build", "build"];

const isOwnInstall = process.argv.includes("--prepare") && `${process.env.INIT_CWD ?? ROOT}/`.startsWith(`${ROOT}/`);

if (isInstalled) buildElsewhere();
else if (!isOwnInstall) await build();

async function build(): Promise<void> {
  await buildKernels();
  await bundleConsole();
  await bundlePackage();
  rmSync(join(ROOT, "build/types"), { recursive: true, force: true });
  runBun(ROOT, "run", "--bun", "tsc", "--project", "src/library");
}

/** Bun installs no build tools for a package from git. They go in a copy, so that none stays behind. */
function buildElsewhere(): void {
  if (existsSync(BUNDLE_FOLDER)) return;
  const copy = mkdtempSync(join(tmpdir(), "solera-build-"));
  try {
    cpSync(ROOT, copy, { recursive: true, filter: (path) => path !== join(ROOT, "node_modules") });
    runBun(copy, "install", "--frozen-lockfile", "--ignore-scripts");
    runBun(copy, "src/cli/pack.ts");
    for (const folder of BUILT_FOLDERS) bringIn(join(copy, folder), join(ROOT, folder));
  } finally {
    rmSync(copy, { recursive: true });
  }
}

/** Renames into place, as several processes that start together may each have built it. */
function bringIn(from: string, to: string): void {
  const arriving = `${to}.${process.pid}`;
  cpSync(from, arriving, { recursive: true });
  try {
    renameSync(arriving, to);
  } catch (error) {
    rmSync(arriving, { recursive: true });
    if (!existsSync(to)) throw error;
  }
}

function runBun(cwd: string, ...parameters: string[]): void {
  execFileSync(process.execPath, parameters, { cwd, stdio: "inherit" });
}
