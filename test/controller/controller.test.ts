// The controller's endpoints, over real sockets, a real catalog and the real engine.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { configOf, ingestionPath, numbersCsv, schemaOf, startTestNode, temporaryFolder } from "../support/client.ts";

const folder = temporaryFolder();
const node = await startTestNode(folder, {
  "solera.http.max.upload.bytes": "4000000",
  "enable.case.insensitive": "true",
});

afterAll(async () => {
  await node.close();
  rmSync(folder, { recursive: true });
});

const bodyOf = async (...request) => (await node.controller(...request)).body;
const statusOf = async (...request) => (await node.controller(...request)).status;

describe("schemas and tables", () => {
  test("from creation to removal", async () => {
    const schema = schemaOf("pets", { id: "INT" });
    expect(await statusOf("POST /tables", configOf("pets"))).toBe(400);
    expect(await bodyOf("POST /schemas", { ...schema, colour: 1 })).toEqual({
      status: "pets successfully added",
      unrecognizedProperties: { "/colour": 1 },
    });
    expect(await statusOf("POST /schemas?override=false", schema)).toBe(409);
    expect((await bodyOf("POST /tables", configOf("pets"))).status).toBe("Table pets_OFFLINE successfully added");
    expect(await statusOf("POST /tables", configOf("pets"))).toBe(409);

    expect((await bodyOf("GET /tables")).tables).toContain("pets");
    expect((await bodyOf("GET /tables?type=offline")).tables).toContain("pets_OFFLINE");
    expect(await bodyOf("GET /tables?type=realtime")).toEqual({ tables: [] });
    expect((await bodyOf("GET /tables/pets_OFFLINE")).OFFLINE.tableName).toBe("pets_OFFLINE");
    expect((await bodyOf("GET /tables/pets/schema")).dimensionFieldSpecs).toEqual([
      { name: "id", dataType: "INT", fieldType: "DIMENSION" },
    ]);

    await node.upload("pets", "id\n1\n");
    expect(await statusOf("PUT /schemas/pets", schemaOf("pets", { id: "INT", name: "STRING" }))).toBe(200);
    expect(await node.rows("SELECT * FROM pets")).toEqual([[1, null]]);
    expect(await statusOf("PUT /schemas/pets", schema)).toBe(400);
    expect(await statusOf("PUT /schemas/pets", schemaOf("other", { id: "INT" }))).toBe(400);
    expect((await bodyOf("PUT /tables/pets", configOf("pets"))).status).toBe("Table config updated for pets");

    expect(await statusOf("DELETE /schemas/pets")).toBe(409);
    expect(await statusOf("DELETE /tables/pets?type=realtime")).toBe(404);
    expect(await statusOf("DELETE /tables/pets_REALTIME")).toBe(404);
    expect(await bodyOf("DELETE /tables/pets")).toEqual({ status: "Tables: [pets_OFFLINE] deleted" });
    expect(await bodyOf("DELETE /schemas/pets")).toEqual({ status: "Schema pets deleted" });
    expect(await bodyOf("GET /tables/pets")).toEqual({ code: 404, error: "Table pets does not exist." });
    expect((await bodyOf("POST /sql", { sql: "SELECT * FROM pets" })).exceptions).toMatchObject([{ errorCode: 190 }]);
  });

  test("a schema may come as a form, and keeps a LONG default exact", async () => {
    const field = '{"name":"id","dataType":"LONG","defaultNullValue":9007199254740993}';
    const form = new FormData();
    form.set("schema", new File([`{"schemaName":"exact","dimensionFieldSpecs":[${field}]}`], "schema.json"));
    expect(await statusOf("POST /schemas", form)).toBe(200);
    expect((await node.controller("GET /schemas/exact")).text).toContain("9007199254740993");
  });

  test("validation stores nothing", async () => {
    expect(await statusOf("POST /schemas/validate", schemaOf("trial", { id: "INT" }))).toBe(200);
    expect(await statusOf("POST /schemas/validate", schemaOf("trial", { id: "WHAT" }))).toBe(400);
    expect(await statusOf("GET /schemas/trial")).toBe(404);
  });

  test("tableConfigs stores both parts or neither", async () => {
    const pair = { tableName: "pair", schema: schemaOf("pair", { id: "INT" }), offline: configOf("pair") };
    expect(await statusOf("POST /tableConfigs", { ...pair, offline: { ...pair.offline, isDimTable: true } })).toBe(400);
    expect(await statusOf("GET /schemas/pair")).toBe(404);
    expect(await statusOf("PUT /tableConfigs/pair", pair)).toBe(404);
    expect(await statusOf("POST /tableConfigs", pair)).toBe(200);
    expect(await statusOf("POST /tableConfigs", pair)).toBe(409);
    expect(await bodyOf("GET /tableConfigs/pair")).toMatchObject({ tableName: "pair", schema: pair.schema });
    expect(await statusOf("DELETE /tableConfigs/pair")).toBe(200);
    expect(await statusOf("GET /schemas/pair")).toBe(404);
  });

  test("a database keeps its tables apart", async () => {
    const shop = { database: "shop" };
    await node.createTable("stock", { n: "INT" }, shop);
    await node.upload("stock", "n\n7\n", undefined, shop);
    expect(await bodyOf("GET /databases")).toContain("shop");
    expect(await bodyOf("GET /tables", undefined, shop)).toEqual({ tables: ["shop.stock"] });
    expect((await bodyOf("GET /tables")).tables).not.toContain("shop.stock");
    expect(await node.rows("SELECT n FROM stock", shop)).toEqual([[7]]);
    const torn = await bodyOf("POST /sql", { sql: "SELECT n FROM stock", queryOptions: "database=other" }, shop);
    expect(torn.exceptions).toMatchObject([{ errorCode: 700 }]);

    expect(await statusOf("DELETE /databases/shop?dryRun=ture")).toBe(400);
    expect((await bodyOf("DELETE /databases/shop?dryRun=true")).deletedTables).toEqual(["shop.stock_OFFLINE"]);
    expect(await node.rows("SELECT n FROM shop.stock", shop)).toEqual([[7]]);
    await node.controller("DELETE /databases/shop");
    expect(await bodyOf("GET /databases")).not.toContain("shop");
  });
});

describe("uploads", () => {
  const count = async (table) => (await node.rows(`SELECT count(*) FROM ${table}`))[0][0];
  const listFiles = () => readdirSync(folder, { recursive: true }).sort();

  test("can be queried as soon as they return, and removed by segment", async () => {
    await node.createTable("sales", { n: "INT", who: "STRING" });
    const { body } = await node.upload("sales", "1|Al\n", {
      inputFormat: "csv",
      "recordReader.prop.delimiter": "|",
      "recordReader.prop.header": "n|who",
    });
    await node.upload("sales", '{"n":2,"who":"Bo"}\n', { inputFormat: "json" });
    await node.controller(`POST ${ingestionPath("sales")}`, "n,who\n3,Cy\n");
    expect((await node.rows("SELECT who FROM sales ORDER BY n")).flat()).toEqual(["Al", "Bo", "Cy"]);

    const [{ OFFLINE: segments }] = await bodyOf("GET /segments/sales");
    expect(body).toEqual({
      status: `Successfully ingested file into table: sales_OFFLINE as segment: ${segments[0]}`,
      numRows: 1,
    });
    expect(await bodyOf("GET /tables/sales/metadata")).toMatchObject({ numSegments: 3, numRows: 3 });
    expect(await bodyOf(`GET /segments/sales/${segments[0]}/metadata`)).toMatchObject({ "segment.total.docs": "1" });
    await node.controller(`DELETE /segments/sales/${segments[0]}`);
    await node.controller("DELETE /segments/sales?segments=");
    expect(await count("sales")).toBe(2);
    await node.controller(`DELETE /segments/sales?segments=${segments[1]}`);
    expect(await node.rows("SELECT who FROM sales")).toEqual([["Cy"]]);
    await node.controller("DELETE /segments/sales?type=OFFLINE");
    expect(await count("sales")).toBe(0);
  });

  test("that fail say why, and leave nothing behind", async () => {
    await node.createTable("strict", { n: "INT" });
    await node.upload("strict", numbersCsv(300_000));
    const filesBefore = listFiles();
    const request = `POST ${ingestionPath("strict")}`;
    const multipart = { "Content-Type": "multipart/form-data; boundary=b" };
    const part = '--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\nn\n1\n\r\n';
    const failures = [
      [await node.upload("strict", "n\n1\nx\n"), 400, /rows\.txt.*\bn\b/],
      [await node.upload("strict", numbersCsv(700_000)), 413, /solera\.http\.max\.upload\.bytes/],
      [await node.upload("nope", "n\n1\n"), 404, /nope/],
      [await node.controller(request, part, multipart), 400, /not a whole multipart form/],
      [await node.controller(request, `${part}${part}--b--\r\n`, multipart), 400, /one file/],
      [await node.controller(request, "--b--\r\n", multipart), 400, /form/],
      [await node.controller(request, "n\n1\n", { "Content-Type": "multipart/form-data" }), 400, /form/],
      [await node.controller("POST /ingestFromFile", "n\n1\n"), 400, /tableNameWithType/],
    ];
    for (const [{ body }, code, message] of failures) {
      expect(body).toEqual({ code, error: expect.stringMatching(message) });
    }
    expect(await count("strict")).toBe(300_000);
    expect(listFiles()).toEqual(filesBefore);
  });
});

test("clients can find the broker", async () => {
  await node.createTable("found", { n: "INT" });
  const port = Number(new URL(node.brokerUrl).port);
  const instanceName = `Broker_localhost_${port}`;
  const brokers = [{ host: "localhost", port, instanceName, grpcPort: -1 }];
  expect((await bodyOf("GET /v2/brokers/tables?state=ONLINE")).found).toEqual(brokers);
  expect((await bodyOf("GET /tables/livebrokers")).found_OFFLINE).toEqual(brokers);
  expect(await bodyOf("GET /v2/brokers/tenants/DefaultTenant")).toEqual(brokers);
  expect(await bodyOf("GET /brokers/tables/found")).toEqual([instanceName]);
  expect(await bodyOf("GET /instances?tag=DefaultTenant_BROKER")).toEqual({ instances: [instanceName] });
  expect(await bodyOf(`GET /instances/${instanceName}`)).toMatchObject({ port: String(port), enabled: true });
  for (const path of ["/v2/brokers/tables/nope", "/v2/brokers/tenants/nope", "/instances/nope", "/nope"]) {
    expect(await bodyOf(`GET ${path}`)).toMatchObject({ code: 404 });
  }
});

describe("the cluster's config", () => {
  beforeAll(async () => {
    await node.createTable("numbers", { n: "INT" });
    await node.upload("numbers", numbersCsv(5000));
  });

  test("applies to the next query, until it is deleted", async () => {
    const sql = "SELECT distinctCountHLL(n), distinctCountHLL(n, 8), distinctCountHLL(n, 12) FROM numbers";
    const [[, coarse, fine]] = await node.rows(sql);
    expect(coarse).not.toBe(fine);
    await node.controller("POST /cluster/configs", { "default.hyperloglog.log2m": 12 });
    expect(await bodyOf("GET /cluster/configs")).toMatchObject({ "default.hyperloglog.log2m": "12" });
    expect((await node.rows(sql))[0][0]).toBe(fine);
    await node.controller("DELETE /cluster/configs/default.hyperloglog.log2m");
    expect(await bodyOf("GET /cluster/configs")).toMatchObject({ "default.hyperloglog.log2m": "8" });
    expect((await node.rows(sql))[0][0]).toBe(coarse);
  });

  test.each([{ "pinot.broker.timeoutMs": "soon" }, { "controller.port": 1 }])("refuses %j whole", async (entry) => {
    expect(await statusOf("POST /cluster/configs", { "some.key": 1, ...entry })).toBe(400);
    expect(await bodyOf("GET /cluster/configs")).not.toHaveProperty(["some.key"]);
  });

  test("says which keys have no effect", async () => {
    const { status } = await bodyOf("POST /cluster/configs", { "my.key": 1, "enable.case.insensitive": false });
    expect(status).toMatch(/my\.key is not a setting.*enable\.case\.insensitive is also set at start-up/);
    expect(await node.rows("SELECT max(N) FROM NUMBERS")).toEqual([[4999]]);
    const worker = await bodyOf("POST /cluster/configs", { "broker.worker.enabled": true });
    expect(worker.status).toContain("Restart the brokers");
    await bodyOf("DELETE /cluster/configs/broker.worker.enabled");
  });
});
