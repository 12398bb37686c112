// `solera shell`, typed into through a pseudo-terminal.
import { expect, test } from "bun:test";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { BUN, RUNTIMES } from "../../bench/runtimes.ts";
import { eventually, numbersCsv } from "../support/client.ts";
import { MAIN, Workspace } from "./processes.ts";

const ENDLESS = "SELECT count(*) FROM numbers a, numbers b, numbers c WHERE a.n + b.n <> c.n;\r";
const [UP, CTRL_C, CTRL_D] = ["\u001b[A", "\u0003", "\u0004"];

async function startShell({ folder }, runtime, ...parameters) {
  let screen = "";
  const child = Bun.spawn([...runtime, MAIN, "shell", ...parameters], {
    cwd: folder,
    env: { ...process.env, TERM: "xterm", TMPDIR: folder, SOLERA_HISTORY: join(folder, "history") },
    terminal: { cols: 200, rows: 50, data: (_, bytes) => (screen += Buffer.from(bytes).toString()) },
  });
  /** Types, and waits for what is shown after that to match. */
  async function type(keys, expected) {
    screen = "";
    child.terminal.write(keys);
    const shown = () => stripVTControlCharacters(screen).replaceAll("\r", "");
    const patience = AbortSignal.timeout(30_000);
    await eventually(() => expected.test(shown()) || child.exitCode !== null || patience.aborted);
    expect(shown()).toMatch(expected);
  }
  await type("", /solera> /);
  const leave = (keys) => {
    child.terminal.write(keys);
    return child.exited;
  };
  return { type, leave, [Symbol.dispose]: () => child.kill("SIGKILL") };
}

test.each(Object.keys(RUNTIMES))("over files, on %s", async (name) => {
  await using workspace = new Workspace();
  const file = workspace.write("numbers.csv", numbersCsv(20_000));
  using shell = await startShell(workspace, RUNTIMES[name], file);
  await shell.type("SELECT max(n) -- the last\r", /\.\.\.> $/);
  await shell.type("FROM nu", /nu$/);
  await shell.type("\t", /mbers/);
  await shell.type(";\r", /19999\n\(1 row\)\nTime: [\d.]+ ms\nsolera> /);
  await shell.type(`${UP}`, /SELECT max\(n\) +FROM numbers;/);
  await shell.type(CTRL_C, /\^C\nsolera> /);
  await shell.type("SELECT nope FROM numbers;\r", /Error: .*nope[\s\S]*solera> /);
  await shell.type(ENDLESS, /c\.n;\n/);
  await shell.type(CTRL_C, /Cancelled\.\nsolera> /);
  await shell.type("SELECT a.n FROM numbers a, numbers b;\r", /\n *\d+\n/);
  await shell.type(CTRL_C, /Cancelled\.\nsolera> /);
  await shell.type("SET timeoutMs = 'soon';\r", /Error: [\s\S]*solera> /);
  await shell.type(`SET timeoutMs = 500;\r${ENDLESS}`, /Error: .*500[\s\S]*solera> /);
  expect(await shell.leave(CTRL_D)).toBe(0);
  const history = join(workspace.folder, "history");
  expect(readFileSync(history, "utf8")).toStartWith("SELECT max(n)  FROM numbers;\nSELECT nope");
  expect(statSync(history).mode & 0o777).toBe(0o600);
});

test("against a broker, with an earlier shell's history", async () => {
  await using workspace = new Workspace();
  const node = await workspace.start("--set", "pinot.broker.timeoutMs=600000");
  await node.createTable("numbers", { n: "INT" });
  await node.upload("numbers", numbersCsv(20_000));
  workspace.write("history", "SELECT min(n) - 42 FROM numbers;\n");
  using shell = await startShell(workspace, BUN, "--broker", node.brokerUrl);
  await shell.type(`${UP}\r`, /-42\n[\s\S]*solera> /);
  await shell.type(ENDLESS, /c\.n;\n/);
  const isRunning = async () => (await node.broker("GET /queries")).text.includes("numbers c");
  await eventually(isRunning);
  await shell.type(CTRL_C, /Cancelled\.\nsolera> /);
  await eventually(async () => !(await isRunning()));
  expect(await shell.leave("exit\r")).toBe(0);
});

test("a script stops at its first error", async () => {
  await using workspace = new Workspace();
  workspace.stdin = Buffer.from("SELECT n\nFROM numbers ORDER BY n;\nSELECT nope; SELECT 3");
  const ran = await workspace.run("shell", workspace.write("numbers.csv", numbersCsv(2)), "--format", "csv");
  expect(ran).toEqual({ stdout: "n\n0\n1\n", stderr: expect.stringContaining("nope"), code: 1 });
});
