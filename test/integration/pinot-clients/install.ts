// Fetches Pinot's clients into a cache outside the checkout, once for each manifest, and gives their commands.
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const HERE = import.meta.dirname;

async function installed(name, manifest, install) {
  const source = join(HERE, name, manifest);
  const folder = join(homedir(), ".cache", "solera", `pinot-${name}-${Bun.hash(readFileSync(source)).toString(16)}`);
  if (existsSync(join(folder, "installed"))) return folder;
  mkdirSync(folder, { recursive: true });
  copyFileSync(source, join(folder, manifest));
  await install().cwd(folder);
  writeFileSync(join(folder, "installed"), "");
  return folder;
}

/** `name` is `java` or `jdbc`. */
export async function javaCommand(name) {
  const folder = await installed(
    name,
    "pom.xml",
    () => Bun.$`mvn -q -B dependency:copy-dependencies -DoutputDirectory=jars`,
  );
  const flags = ["-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Duser.timezone=UTC"];
  return { cmd: ["java", ...flags, "-cp", join(folder, "jars", "*"), join(HERE, name, "Example.java")] };
}

export async function nodeCommand(file) {
  // Cube's install script would fetch a native planner from outside the registry. Its JavaScript one needs nothing.
  const install = () => Bun.$`npm install --prefix . --ignore-scripts --no-audit --no-fund --loglevel error`;
  const folder = await installed("node", "package.json", install);
  const env = { ...process.env, NODE_PATH: join(folder, "node_modules"), CUBEJS_TESSERACT_SQL_PLANNER: "false" };
  return { cmd: ["node", join(HERE, "node", file)], env };
}

export function installAll() {
  return Promise.all([javaCommand("java").then(() => javaCommand("jdbc")), nodeCommand("npm.cjs")]);
}

if (import.meta.main) await installAll();
