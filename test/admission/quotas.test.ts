// Quotas: the buckets under a clock that the test moves, and the endpoints on a running node.
import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { Quotas } from "../../src/admission/quotas.ts";
import { CatalogCopy, Kind } from "../../src/catalog/copy.ts";
import { configOf, numbersCsv, startTestNode, temporaryFolder } from "../support/client.ts";

function quotasWith(documents, defaults = {}) {
  const catalog = new CatalogCopy();
  const entries = documents.map(([kind, name, body]) => ({ kind, name, body: JSON.stringify(body) }));
  catalog.apply({ version: 1, isWhole: true, entries });
  const clock = { nowMs: 0 };
  const quotas = new Quotas(
    catalog,
    () => defaults,
    () => clock.nowMs,
  );
  /** How many of twenty queries at one instant get through. */
  function admitted(application, tables = []) {
    let count = 0;
    try {
      for (; count < 20; count++) quotas.charge(application, tables);
    } catch (error) {
      expect(error.code).toBe("quota");
    }
    return count;
  }
  return { clock, admitted };
}

test("a bucket holds one second's queries, and fills at the quota's rate", () => {
  const { clock, admitted } = quotasWith([["applicationQuota", "dash", "4"]]);
  expect([admitted("dash"), admitted("other"), admitted("")]).toEqual([4, 20, 20]);
  clock.nowMs = 500;
  expect(admitted("dash")).toBe(2);
  clock.nowMs = 60_000;
  expect(admitted("dash")).toBe(4);
});

test("live brokers share a quota", () => {
  const node = (id, role, state) => [Kind.node, id, { id, role, state, tags: [] }];
  const nodes = [
    node("a", "broker", "live"),
    node("b", "broker", "live"),
    node("c", "broker", "away"),
    node("d", "server", "live"),
  ];
  expect(quotasWith([["applicationQuota", "dash", "6"], ...nodes]).admitted("dash")).toBe(3);
});

test("the cluster's default is for each name that has no quota of its own", () => {
  const { admitted } = quotasWith([["applicationQuota", "free", "-1"]], { applicationQuota: 2 });
  expect([admitted("a"), admitted("b"), admitted("free"), admitted("")]).toEqual([2, 2, 20, 20]);
});

test("a query that one level refuses takes nothing from another", () => {
  const { admitted } = quotasWith([
    ["applicationQuota", "dash", "5"],
    ["databaseQuota", "shop", "1"],
  ]);
  expect([admitted("dash", ["shop.a", "shop.b"]), admitted("dash")]).toEqual([1, 4]);
});

test("a node enforces the quotas that its endpoints set", async () => {
  const folder = temporaryFolder();
  const node = await startTestNode(folder);
  const outcomeOf = async (sql, headers) =>
    (await node.broker("POST /query", { sql }, headers)).body.exceptions[0] ?? "ran";
  const refusal = (level) => ({ errorCode: 429, message: expect.stringContaining(`exceeds query quota for ${level}`) });
  const twice = async (sql, headers) => [await outcomeOf(sql, headers), await outcomeOf(sql, headers)];
  try {
    await node.createTable("pets", { n: "INT" });
    await node.upload("pets", numbersCsv(3));
    const limited = (maxQueriesPerSecond) => ({ ...configOf("pets"), quota: { maxQueriesPerSecond } });
    expect((await node.controller("PUT /tables/pets", limited("many"))).status).toBe(400);
    await node.controller("PUT /tables/pets", limited("0.001"));
    expect((await node.broker("GET /debug/tables/queryQuota/pets_OFFLINE")).text).toBe("0.001");
    expect(await twice("SELECT count(*) FROM pets")).toEqual(["ran", refusal("table: pets")]);
    await node.controller("PUT /tables/pets", configOf("pets"));
    expect(await twice("SELECT count(*) FROM pets")).toEqual(["ran", "ran"]);

    expect((await node.controller("GET /applicationQuotas/dash")).status).toBe(204);
    await node.controller("POST /applicationQuotas/dash?maxQueriesPerSecond=0.001");
    expect((await node.controller("GET /applicationQuotas")).body).toEqual({ dash: 0.001 });
    expect(await twice("SET applicationName='dash'; SELECT 1")).toEqual(["ran", refusal("application: dash")]);

    const shop = { database: "shop" };
    await node.createTable("stock", { n: "INT" }, shop);
    expect((await node.controller("POST /databases/shop/quotas?maxQueriesPerSecond=1")).status).toBe(400);
    await node.controller("POST /databases/shop/quotas?maxQueriesPerSecond=1", undefined, shop);
    expect((await node.controller("GET /databases/shop/quotas", undefined, shop)).body).toEqual({
      maxQueriesPerSecond: "1.0",
    });
    await node.controller("POST /databases/shop/quotas", undefined, shop);
    await node.controller("POST /cluster/configs", { databaseMaxQueriesPerSecond: 0.001 });
    expect(await twice("SELECT * FROM shop.stock")).toEqual(["ran", refusal("database: shop")]);
  } finally {
    await node.close();
    rmSync(folder, { recursive: true });
  }
});
