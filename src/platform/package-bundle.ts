// Bundles the source into JavaScript, which Deno can run inside node_modules and both runtimes start sooner.
import { globSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { BUNDLE_FOLDER, bundledName, ROOT } from "./installed.js";

const SOURCE = join(ROOT, "src");
const PUBLIC_ENTRIES = ["cli/main", "library/library"];
const THREAD_ADDRESS = /new URL\("(\.[^"]+)\.ts", import\.meta\.url\)/g;

export async function bundlePackage(): Promise<void> {
  const entries = new Set(PUBLIC_ENTRIES);
  const files: Record<string, string> = {};
  // A thread's file is an entry too, which the bundler cannot see.
  for (const name of globSync("**/*.ts", { cwd: SOURCE })) {
    const path = join(SOURCE, name);
    files[path] = readFileSync(path, "utf8").replace(THREAD_ADDRESS, (_, target: string) => {
      const entry = relative(SOURCE, join(dirname(path), target));
      entries.add(entry);
      return `new URL("./${bundledName(entry)}.js", import.meta.url)`;
    });
  }
  const entrypoints = Array.from(entries, (entry) => {
    const path = join(SOURCE, `${bundledName(entry)}.ts`);
    files[path] = `export * from "./${entry}.ts";`;
    return path;
  });
  rmSync(BUNDLE_FOLDER, { recursive: true, force: true });
  await Bun.build({
    entrypoints,
    files,
    root: SOURCE,
    outdir: BUNDLE_FOLDER,
    target: "node",
    packages: "external",
    splitting: true,
    naming: { entry: "[name].js", chunk: "part-[hash].js" },
  });
  // On its own, as what the others share would tie it to a server.
  await Bun.build({
    entrypoints: [join(SOURCE, "client/client.ts")],
    outdir: BUNDLE_FOLDER,
    target: "browser",
    packages: "external",
  });
}
