// The package outside the checkout: from its tarball and from git, installed by npm and by Bun.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { BUN, DENO } from "../../bench/runtimes.ts";
import { temporaryFolder } from "../support/client.ts";
import { Workspace } from "./processes.ts";

const ROOT = join(import.meta.dirname, "../..");
const TIMEOUT_MS = 400_000;

const PROGRAM = `import { open } from "solera";
import { Client } from "solera/client";

const database = await open();
await database.load("pets", "pets.csv");
const { rows } = await database.query<{ id: bigint }>("SELECT id FROM pets WHERE regexp_like(name, ?)", { parameters: ["^R"] });
const id: bigint = rows[0].id;
console.log(String(id), (await database.arrow("SELECT * FROM pets")).numRows.toFixed(), Client.name);
await database.close();
`;

const folder = temporaryFolder();
const sources = { tarball: join(folder, "solera.tgz"), git: `git+file://${join(folder, "solera.git")}` };
const installers = { npm: ["npm", "install", "--no-audit", "--no-fund", "--prefer-offline"], Bun: [...BUN, "add"] };

beforeAll(async () => {
  await $`${BUN} pm pack --filename ${sources.tarball}`.cwd(ROOT).quiet();
  // Of the files as they are now, committed or not.
  mkdirSync(join(folder, "solera.git"));
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@localhost"];
  const git = ["git", "--git-dir", join(folder, "solera.git"), ...identity];
  await $`${git} init --bare`.quiet();
  await $`${git} --work-tree . add --all && ${git} --work-tree . commit --message Package`.cwd(ROOT).quiet();
}, TIMEOUT_MS);
afterAll(() => rmSync(folder, { recursive: true }));

test.concurrent.each([
  ["git", "npm", DENO],
  ["git", "Bun", BUN],
  ["tarball", "npm", BUN],
  ["tarball", "Bun", DENO],
])(
  "from %s, installed by %s",
  async (source, installer, runtime) => {
    await using workspace = new Workspace();
    const succeeds = async (...command) => {
      workspace.command = command;
      const { stdout, stderr, code } = await workspace.run();
      expect(code, stdout + stderr).toBe(0);
      return stdout;
    };
    workspace.write("package.json", '{ "type": "module" }');
    workspace.write("pets.csv", "id,name\n9007199254740993,Rex\n2,Tom\n");
    await succeeds(...installers[installer], sources[source]);

    workspace.write("program.ts", PROGRAM);
    expect(await succeeds(...runtime, "program.ts")).toBe("9007199254740993 2 Client\n");
    const checks = ["--noEmit", "--strict", "--skipLibCheck", "--target", "esnext", "--module", "nodenext"];
    await succeeds(join(ROOT, "node_modules/.bin/tsc"), ...checks, "program.ts");

    const solera = join(workspace.folder, "node_modules/.bin/solera");
    workspace.command = runtime === BUN ? [solera] : [...runtime, solera];
    const node = await workspace.start("--demo");
    expect(await node.rows("SELECT count(*) FROM demo_orders")).toEqual([[50_000]]);
    expect((await node.controller("GET /console/main.js")).status).toBe(200);
    const modules = ["node_modules", "node_modules/solera/node_modules"].map((path) => join(workspace.folder, path));
    expect(modules.filter((path) => existsSync(join(path, "assemblyscript")))).toEqual([]);
  },
  TIMEOUT_MS,
);
