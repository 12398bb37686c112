// Pinot's own clients, unchanged, against one process and against a cluster.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { configOf, schemaOf, startTestNode, temporaryFolder } from "../../support/client.ts";
import { startCluster } from "../../support/cluster.ts";
import { installAll, javaCommand, nodeCommand } from "./install.ts";

const FIRST_INSTALL_MS = 600_000;
const SCHEMA = {
  ...schemaOf("pets", { name: "STRING", age: "INT", chip: "LONG", tame: "BOOLEAN" }),
  metricFieldSpecs: [{ name: "weight", dataType: "DOUBLE" }],
  dateTimeFieldSpecs: [{ name: "born", dataType: "TIMESTAMP", format: "TIMESTAMP", granularity: "1:DAYS" }],
};
const PETS = `name,age,chip,tame,weight,born
Rex,3,1,true,20,2023-05-06 07:08:09
Tom,5,2,false,4,2021-01-02 00:00:00
O'Hara,7,9007199254740993,true,1.5,2019-03-04 05:06:07.089
`;

async function startOneProcess() {
  const folder = temporaryFolder();
  const client = await startTestNode(folder);
  return { client, close: () => client.close().then(() => rmSync(folder, { recursive: true })) };
}

beforeAll(installAll, FIRST_INSTALL_MS);

describe.each([
  ["one process", startOneProcess],
  ["a cluster", () => startCluster({ servers: 1 })],
])("%s", (_, start) => {
  let solera = null;

  async function linesOf(command) {
    const addresses = [solera.client.brokerUrl, solera.client.controllerUrl].map((url) => new URL(url).host);
    await using child = Bun.spawn({ ...command, cmd: [...command.cmd, ...addresses], stderr: "pipe" });
    const [output, errors, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    if (code !== 0) throw new Error(output + errors);
    return output.trimEnd().split("\n");
  }

  beforeAll(async () => {
    solera = await start();
    await solera.client.controller("POST /tableConfigs", {
      tableName: "pets",
      schema: SCHEMA,
      offline: configOf("pets"),
    });
    expect((await solera.client.upload("pets", PETS)).status).toBe(200);
  });

  afterAll(() => solera.close());

  test("the Java client discovers brokers, pages and prepares", async () => {
    expect(await linesOf(await javaCommand("java"))).toEqual([
      ...["Rex is 3", "O'Hara", "Rex", "Tom", "3 rows, expired: false", "Tom", "Rex"],
      ...["9007199254740993", "3 pairs from Broker", "has code 710: true"],
    ]);
  });

  // The driver itself calls a LONG an INTEGER.
  test("the JDBC driver prepares, and reads values and metadata", async () => {
    expect(await linesOf(await javaCommand("jdbc"))).toEqual([
      ...[
        "O'Hara",
        "Tom",
        "age INTEGER",
        "born TIMESTAMP",
        "chip INTEGER",
        "name VARCHAR",
        "tame BOOLEAN",
        "weight DOUBLE",
      ],
      ...["9007199254740993 1.5 true", "2019-03-04 05:06:07.089", "table pets"],
      ...["name: STRING", "age: INT", "chip: LONG", "tame: BOOLEAN", "weight: DOUBLE", "born: TIMESTAMP"],
      "has code 190: true",
    ]);
  });

  test("pinot-client discovers brokers, and reads rows and errors", async () => {
    expect(await linesOf(await nodeCommand("npm.cjs"))).toEqual(["7", "710"]);
  });

  test("queries are checked without being run", async () => {
    const { broker, controller } = solera.client;
    const sqls = ["SELECT 1 FROM pets a JOIN pets b USING (age)", "SELECT colour FROM pets"];
    expect((await controller("POST /validateMultiStageQuery", { sqls })).body).toEqual([
      { sql: sqls[0], compiledSuccessfully: true, errorCode: null, errorMessage: null },
      { sql: sqls[1], compiledSuccessfully: false, errorCode: "UNKNOWN_COLUMN", errorMessage: expect.any(String) },
    ]);
    expect((await controller("POST /query/tableNames", JSON.stringify([sqls[0]]))).body).toEqual(["pets"]);
    expect((await controller("POST /query/tableNames", { sql: 1 })).status).toBe(400);
    const syntaxOf = async (sql) => (await broker("POST /query/sql/validateSyntax", { sql })).body;
    expect(await syntaxOf("SELECT a FROM nowhere")).toEqual({ valid: true, sqlType: "DQL" });
    expect(await syntaxOf("SELECT FROM")).toEqual({ valid: false, errorMessage: expect.stringContaining("column 8") });
  });

  test("the routing table names each segment's server", async () => {
    const { broker, controller } = solera.client;
    const [{ serverToSegmentsMap }] = (await controller("GET /segments/pets/servers")).body;
    expect((await broker("GET /debug/routingTable/pets")).body).toEqual({ pets_OFFLINE: serverToSegmentsMap });
    expect((await broker("GET /debug/routingTable/pets_REALTIME")).status).toBe(404);
  });

  test("a disabled table takes no queries, directly or through a logical table", async () => {
    const { broker, controller, rows } = solera.client;
    await controller("POST /schemas", { ...SCHEMA, schemaName: "animals" });
    await controller("POST /logicalTables", { tableName: "animals", physicalTableConfigMap: { pets_OFFLINE: {} } });
    const queries = ["SELECT count(*) FROM pets", "SELECT count(*) FROM animals"];
    for (const sql of queries) expect(await rows(sql)).toEqual([[3]]);
    await controller("PUT /tables/pets/state?type=offline&state=disable");
    expect((await controller("GET /tables/pets/state?type=offline")).body).toEqual({ state: "disabled" });
    for (const sql of queries) expect((await broker("POST /query", { sql })).body.exceptions[0].errorCode).toBe(191);
    await controller("PUT /tables/pets/state?type=offline&state=enable");
    for (const sql of queries) expect(await rows(sql)).toEqual([[3]]);
  });

  test("Cube's driver runs what Cube compiles", async () => {
    const byYear = (values) =>
      JSON.stringify(Object.entries(values).map(([year, value]) => [`${year}-01-01 00:00:00.0`, value]));
    expect(await linesOf(await nodeCommand("cube.cjs"))).toEqual([
      '[{"name":"Rex"}]',
      '{"rows":[],"types":[{"name":"age","type":"int"},{"name":"born","type":"timestamp"}]}',
      expect.stringContaining("There is no table cats"),
      expect.stringContaining("legacy planner"),
      "[[3,5,2]]",
      `[["O'Hara"]]`,
      byYear({ 2021: 1, 2023: 1 }),
      byYear({ 2021: 5, 2022: 5, 2023: 3, 2024: 3 }),
      byYear({ 2018: 7, 2020: 5, 2022: 3 }),
    ]);
  });
});

test("the manual's examples are parts of these programs", () => {
  const read = (path) => readFileSync(join(import.meta.dirname, path), "utf8").replace(/^ +/gm, "");
  const programs = ["java/Example.java", "jdbc/Example.java", "node/npm.cjs", "node/cube.cjs"].map(read).join("");
  const examples = [...read("../../../docs/clients.md").matchAll(/```\w+\n(.*?)```/gs)];
  expect(examples).toHaveLength(4);
  for (const [, example] of examples) expect(programs).toContain(example);
});
