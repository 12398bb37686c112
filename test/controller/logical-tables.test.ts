import { afterAll, beforeAll, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { schemaOf, startTestNode, temporaryFolder } from "../support/client.ts";

const folder = temporaryFolder();
const logical = (tableName, ...members) => ({
  tableName,
  physicalTableConfigMap: Object.fromEntries(members.map((member) => [`${member}_OFFLINE`, {}])),
});

let node = null;

beforeAll(async () => {
  node = await startTestNode(folder);
  await node.createTable("north", { n: "INT", who: "STRING" });
  await node.createTable("south", { n: "INT" });
  await node.upload("north", "n,who\n1,Ann\n2,Bo\n");
  await node.upload("south", "n\n40\n");
});

afterAll(async () => {
  await node.close();
  rmSync(folder, { recursive: true });
});

test("a logical table reads as the union of its members, as they are now", async () => {
  await node.controller("POST /schemas", schemaOf("sales", { n: "INT", who: "STRING" }));
  expect((await node.controller("POST /logicalTables", logical("sales", "north", "south"))).status).toBe(200);
  expect((await node.controller("GET /logicalTables")).body).toEqual(["sales"]);
  expect(await node.rows("SELECT n, who FROM sales ORDER BY n")).toEqual([
    [1, "Ann"],
    [2, "Bo"],
    [40, null],
  ]);
  await node.upload("south", "n\n-7\n");
  expect(await node.rows("SELECT COUNT(*), COUNT(who), MIN(n), MAX(n) FROM sales")).toEqual([[4, 2, -7, 40]]);

  expect((await node.controller("DELETE /tables/south")).body.error).toContain("needs the table south");
  await node.controller("PUT /logicalTables/sales", logical("sales", "north"));
  expect(await node.rows("SELECT COUNT(*) FROM sales")).toEqual([[2]]);
  await node.controller("DELETE /logicalTables/sales");
  expect((await node.controller("GET /logicalTables/sales")).status).toBe(404);
  expect(await node.rows("SELECT COUNT(*) FROM south")).toEqual([[2]]);
});

test("one that could not be read is refused", async () => {
  const refusal = async (...given) => {
    const { status, body } = await node.controller("POST /logicalTables", logical(...given));
    expect(status).toBe(400);
    return body.error;
  };
  expect(await refusal("odd", "north")).toContain("needs a schema");
  await node.controller("POST /schemas", schemaOf("odd", { n: "STRING" }));
  expect(await refusal("odd", "north")).toContain("n to have the same type as in north");
  expect(await refusal("odd", "east")).toContain("needs the table east");
  expect(await refusal("south", "north")).toContain("no other table has");
  expect((await node.controller("GET /logicalTables")).body).toEqual([]);
});
