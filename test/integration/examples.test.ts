// Runs the examples of the README and the manual, against one node with the demo tables.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { globSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { BUN, RUNTIMES } from "../../bench/runtimes.ts";
import { MAIN, Workspace } from "./processes.ts";

const ROOT = join(import.meta.dirname, "../..");

/** Their own tests run these pages' examples. */
const RUN_ELSEWHERE = ["docs/clients.md", "docs/connect-api.md", "docs/functions.md"];
/** Commands that start nodes, need other programs, or work on a clone. */
const IMPRACTICAL = /solera (start|controller|broker|server)|kafka|\b(npx|npm|docker|git)\b|\bbun (?!run solera)/;

const TABLES = {
  orders: { customer_id: "INT", amount: "DOUBLE", quantity: "INT", total: "DOUBLE" },
  customers: { id: "INT", country: "STRING", tier: "STRING" },
  trades: { id: "INT", symbol: "STRING", at: "LONG" },
  quotes: { symbol: "STRING", at: "LONG", price: "DOUBLE" },
  readings: { at: "LONG", sensor: "STRING", level: "DOUBLE" },
  clicks: { id: "INT", page: "STRING" },
};
const FILES = {
  "sales.csv": "day,amount\n2026-01-31,5\n",
  "january.csv": "day,amount\n30/01/2026,6\n",
  "february.csv": "day,amount\n28/02/2026,7\n",
  "customers.csv": "id,country,tier\n1,ES,plus\n",
  "orders.jsonl": '{"id": 1, "customer_id": 1, "amount": 2.5}\n',
  "posts.jsonl": '{"id": 1, "tags": ["a", "b"]}\n',
};

const workspace = new Workspace();
let node = null;

beforeAll(async () => {
  node = await workspace.start("--demo");
  for (const [name, content] of Object.entries(FILES)) workspace.write(name, content);
  for (const [name, columns] of Object.entries(TABLES)) await node.createTable(name, columns);
  await succeeds(...BUN, MAIN, "load", "posts.jsonl", "--controller", node.controllerUrl);
  symlinkSync(join(ROOT, "node_modules"), join(workspace.folder, "node_modules"));
}, 120_000);
afterAll(() => workspace[Symbol.asyncDispose]());

function examples(language) {
  const pages = ["README.md", ...globSync("docs/*.md", { cwd: ROOT }).sort()];
  return pages
    .filter((page) => !RUN_ELSEWHERE.includes(page))
    .flatMap((page) => {
      const blocks = readFileSync(join(ROOT, page), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
      return [...blocks].filter((block) => block[1] === language).map((block) => [page, block[2]]);
    });
}

async function succeeds(...command) {
  workspace.command = command;
  const { stdout, stderr, code } = await workspace.run();
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

test.each(examples("sql"))("SQL in %s", async (_, sql) => {
  expect(await node.rows(sql)).toBeArray();
});

test.each(examples("sh").filter(([, lines]) => !IMPRACTICAL.test(lines)))("commands in %s", async (_, lines) => {
  const script = lines
    .replaceAll("bun run solera", "solera")
    .replace(/(http:\/\/)?localhost:8099/g, "$BROKER")
    .replace(/'(?:http:\/\/)?localhost:9000/g, "$CONTROLLER'")
    .replace(/(http:\/\/)?localhost:9000/g, "$CONTROLLER");
  expect(script).not.toContain("localhost");
  workspace.env = { BROKER: node.brokerUrl, CONTROLLER: node.controllerUrl, BUN: BUN[0], MAIN };
  const functions = `
    curl() { command curl --silent --show-error --fail-with-body "$@"; }
    solera() {
      if [[ $1 == load ]]; then set -- "$@" --controller "$CONTROLLER"
      elif [[ ! -e $3 ]]; then set -- "$@" --broker "$BROKER"; fi
      "$BUN" "$MAIN" "$@"
    }`;
  expect(await succeeds("bash", "-ec", `${functions}\n${script}`)).not.toContain('"errorCode"');
});

test.each(examples("ts").filter(([, program]) => program.includes('from "solera"')))(
  "the library in %s prints what its comments say",
  async (_, program) => {
    workspace.write("example.ts", program.replace('"solera"', JSON.stringify(join(ROOT, "src/library/entry.js"))));
    workspace.write("package.json", '{ "type": "module", "dependencies": { "apache-arrow": "*" } }');
    const said = Array.from(program.matchAll(/console\.log.* \/\/ (.*)/g), ([, text]) => `${text}\n`).join("");
    for (const runtime of Object.values(RUNTIMES)) expect(await succeeds(...runtime, "example.ts")).toBe(said);
  },
);
