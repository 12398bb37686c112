// `solera load` and `solera query`, and how the command answers a mistake.
import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import manifest from "../../package.json";
import { eventually, numbersCsv } from "../support/client.ts";
import { Workspace } from "./processes.ts";

const PEOPLE = 'name,id\nAda,9223372036854775807\n"Bo, Jr.",2\n';
const VISITS = '{"id":2,"page":"home"}\n{"id":2,"page":"cart"}\n{"id":9223372036854775807,"page":"home"}\n';
const JOIN = "SELECT name, id, count(*) AS visits FROM people JOIN visits USING (id) GROUP BY name, id ORDER BY name";
const JOINED = 'name,id,visits\nAda,9223372036854775807,1\n"Bo, Jr.",2,2\n';

test("files are loaded into tables of their names, and queried through the broker", async () => {
  await using workspace = new Workspace();
  const node = await workspace.start();
  const load = (...parameters) => workspace.run("load", ...parameters, "--controller", node.controllerUrl);
  const query = (sql, format) => workspace.run("query", sql, "--broker", node.brokerUrl, "--format", format);

  const loaded = await load(workspace.write("people.csv", PEOPLE), workspace.write("visits.jsonl", VISITS));
  expect(loaded).toMatchObject({ code: 0, stderr: "" });
  expect(loaded.stdout).toStartWith("Loaded 2 rows from people.csv into the new table people.\n  name  STRING\n");
  expect(await query(JOIN, "csv")).toEqual({ code: 0, stdout: JOINED, stderr: "" });
  expect((await query(JOIN, "json")).stdout).toContain('{"name":"Ada","id":9223372036854775807,"visits":1}');
  expect((await query(JOIN, "table")).stdout).toContain("Ada      9223372036854775807       1\n");

  const more = await load(
    workspace.write("more.txt", "id~name\n3~Cy\n"),
    "--table",
    "people_OFFLINE",
    "--option",
    "delimiter=~",
  );
  expect(more.stdout).toBe("Loaded 1 row from more.txt into the existing table people.\n");
  expect((await query("SELECT * FROM people WHERE id = 3", "csv")).stdout).toBe("name,id\nCy,3\n");

  const bad = await load(workspace.write("bad.csv", "name,id\nDi,4\nEd,five\n"), "--table", "people");
  expect(bad).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/^solera: .*bad\.csv.*five/) });
  expect(await node.rows("SELECT count(*) FROM people")).toEqual([[3]]);

  const mistaken = await query("SELECT nmae FROM people", "json");
  expect(mistaken).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/nmae.*name/) });

  await node.stop("SIGTERM");
  expect(await query("SELECT 1", "csv")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("give its address with --broker"),
  });
  expect(await load("people.csv")).toMatchObject({ code: 1, stderr: expect.stringContaining("No controller answers") });
});

test("a load that the controller refuses leaves no table", async () => {
  await using workspace = new Workspace();
  const node = await workspace.start("--set", "solera.http.max.upload.bytes=2000");
  const file = workspace.write("numbers.csv", numbersCsv(1000));
  const refused = await workspace.run("load", file, "--controller", node.controllerUrl);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("solera.http.max.upload.bytes") });
  expect((await node.controller("GET /tables")).body).toEqual({ tables: [] });
  expect((await node.controller("GET /schemas")).body).toEqual([]);
});

test("a pipe can be loaded", async () => {
  await using workspace = new Workspace();
  const node = await workspace.start();
  Bun.spawnSync(["mkfifo", "people.csv"], { cwd: workspace.folder });
  const loading = workspace.run("load", "people.csv", "--controller", node.controllerUrl);
  await writeFile(join(workspace.folder, "people.csv"), PEOPLE);
  expect(await loading).toMatchObject({ code: 0, stderr: "" });
  expect(await node.rows("SELECT name FROM people ORDER BY name")).toEqual([["Ada"], ["Bo, Jr."]]);
});

test("Ctrl-C ends a query over files, and leaves nothing behind", async () => {
  await using workspace = new Workspace();
  const file = workspace.write("numbers.csv", numbersCsv(50_000));
  const child = workspace.spawn("query", "SELECT max(a.n * b.n + c.n) FROM numbers a, numbers b, numbers c", file);
  await eventually(() => readdirSync(workspace.folder).length > 1);
  child.kill("SIGINT");
  expect([await child.exited, await child.stderr.text()]).toEqual([130, ""]);
  expect(readdirSync(workspace.folder)).toEqual([file]);
});

test("a query over files needs no node, and leaves nothing behind", async () => {
  await using workspace = new Workspace();
  const files = [workspace.write("people.csv", PEOPLE), workspace.write("visits.jsonl", VISITS)];
  expect(await workspace.run("query", JOIN, ...files, "--format", "csv")).toEqual({
    code: 0,
    stdout: JOINED,
    stderr: "",
  });
  expect(readdirSync(workspace.folder).sort()).toEqual(files);
});

test("a closed pipe ends a query quietly", async () => {
  await using workspace = new Workspace();
  const file = workspace.write("numbers.csv", numbersCsv(50_000));
  const child = workspace.spawn("query", "SELECT a.n, b.n FROM numbers a, numbers b", file, "--format", "csv");
  const output = child.stdout.getReader();
  await output.read();
  await output.cancel();
  expect([await child.exited, await child.stderr.text()]).toEqual([0, ""]);
  expect(readdirSync(workspace.folder)).toEqual([file]);
});

test.each([
  [["load", "nope.csv"], 1, "There is no file nope.csv."],
  [["query", "SELECT 1", "nope.csv"], 1, "There is no file nope.csv."],
  [["start", "--config", "nope.properties"], 1, "There is no file nope.properties."],
  [["start", "--threads", "many"], 1, "--threads must be a whole number"],
  [["start", "--set", "novalue"], 2, "It must be key=value."],
  [["query", "SELECT 1", "--format", "xml"], 2, "table, csv, json"],
  [["quary"], 2, "Did you mean query?"],
])("%j ends with code %d", async (parameters, code, message) => {
  await using workspace = new Workspace();
  expect(await workspace.run(...parameters)).toEqual({ code, stdout: "", stderr: expect.stringContaining(message) });
});

test("`bun run solera` adds nothing to the command's output", () => {
  const run = (flag) => Bun.spawnSync([process.execPath, "run", "solera", flag], { cwd: import.meta.dirname });
  expect(String(run("--version").stdout)).toBe(`${manifest.version}\n`);
  expect(String(run("--help").stdout)).toMatch(/^Usage: solera.*start.*load.*query/s);
});

test("loads that race to make one table all add their files", async () => {
  await using workspace = new Workspace();
  const node = await workspace.start();
  const loads = [1, 2, 4].map((n) =>
    workspace.run(
      "load",
      workspace.write(`${n}.csv`, `n\n${n}\n`),
      "--table",
      "raced",
      "--controller",
      node.controllerUrl,
    ),
  );
  expect((await Promise.all(loads)).map(({ stderr }) => stderr)).toEqual(["", "", ""]);
  expect(await node.rows("SELECT sum(n) FROM raced")).toEqual([[7]]);
});
