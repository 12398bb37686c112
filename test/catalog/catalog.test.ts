import { expect, test } from "bun:test";
import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Catalog } from "../../src/catalog/catalog.ts";
import { parseJson } from "../../src/catalog/json.ts";
import { DOUBLE, INT, STRING, WIDE_DECIMAL } from "../../src/columns/types.ts";
import { createTableFromValues } from "../../src/ingest/from-values.ts";
import { useDataFolder } from "../support/stored.ts";

const place = useDataFolder();

function fill(columns, segmentRows = 2) {
  const list = Object.entries(columns).map(([name, [type, ...values]]) => ({ name, type, values }));
  createTableFromValues(place.catalog, "t", list, { segmentRows });
}

const schemaWith = (columns) => ({
  schemaName: "t",
  dimensionFieldSpecs: Object.entries(columns).map(([name, dataType]) => ({ name, dataType })),
});

test("everything is there after a restart, which reads no segment", () => {
  fill({ n: [INT, 3, null, -1], x: [DOUBLE, 0.5, Number.NaN, -2], s: [STRING, "a", "b", "a"] });
  place.catalog.setClusterConfig({ colour: "red" });
  const before = place.catalog.snapshot();
  for (const { path } of place.table().segments) writeFileSync(path, "");
  place.reopen();
  expect(place.catalog.snapshot()).toEqual(before);
  expect(place.catalog.clusterConfig()).toEqual({ colour: "red" });
  expect(place.table().columns.map(({ statistics }) => statistics)).toEqual([
    { nullCount: 1, distinctCount: 2, min: -1, max: 3 },
    { nullCount: 0, distinctCount: 3, min: -2, max: Number.NaN },
    { nullCount: 0, distinctCount: 2, dictionaryEntries: 3 },
  ]);
});

test("a decimal is fixed-point while all segments fit one scale", () => {
  fill({ d: [WIDE_DECIMAL, "-120.5", "0.001", "1234567890123456"] }, 1);
  expect(place.table().columns[0].type).toEqual(WIDE_DECIMAL);
  place.catalog.deleteSegments("t", [place.table().segments[2].name, "no such segment"]);
  expect(place.table().columns[0]).toMatchObject({
    type: { fixed: { precision: 6, scale: 3 } },
    statistics: { min: "-120.5", max: "0.001" },
  });
});

test("the files of a dropped table stay until its queries end", async () => {
  fill({ n: [INT, 1, 2, 3] });
  const queries = Promise.withResolvers();
  const published = [];
  place.catalog.subscribe((snapshot) => {
    published.push([...snapshot.tables.keys()]);
    return queries.promise;
  });
  place.catalog.deleteTable("t");
  await new Promise(setImmediate);
  expect(published).toEqual([["t"], []]);
  expect(place.files()).toHaveLength(2);
  queries.resolve();
  await new Promise(setImmediate);
  expect(place.files()).toEqual([]);
});

test("a start sweeps what a crash left, and nothing of the user's", () => {
  fill({ n: [INT, 1] });
  const listed = place.files();
  writeFileSync(join(place.folder, "segments", `${randomUUID()}-0.segment`), "half");
  writeFileSync(join(place.folder, "segments", "notes.txt"), "mine");
  writeFileSync(place.catalog.temporaryPath(), "upload");
  place.reopen();
  expect(place.files().sort()).toEqual([...listed, "notes.txt"].sort());
  expect(place.files("temporary")).toEqual([]);
});

test("a second process is refused until the first is killed", async () => {
  const folder = join(place.root, "held");
  const script = `
    const { Catalog } = await import(${JSON.stringify(import.meta.resolve("../../src/catalog/catalog.ts"))});
    globalThis.catalog = Catalog.open(${JSON.stringify(folder)});
    catalog.putSchema(${JSON.stringify(schemaWith({ n: "INT" }))});
    console.log("open");
    setInterval(() => {}, 1000);`;
  const holder = Bun.spawn([process.execPath, "--eval", script]);
  try {
    await holder.stdout.getReader().read();
    expect(() => Catalog.open(folder)).toThrow("Another Solera is using");
  } finally {
    holder.kill("SIGKILL");
    await holder.exited;
  }
  const catalog = Catalog.open(folder);
  expect(catalog.schemaNames()).toEqual(["t"]);
  catalog.close();
});

test("a newer or lost catalog is refused, and the segments are left alone", () => {
  fill({ n: [INT, 1] });
  place.catalog.close();
  const path = join(place.folder, "catalog.sqlite");
  const database = new DatabaseSync(path);
  database.exec("UPDATE format SET version = 99");
  database.close();
  expect(() => Catalog.open(place.folder)).toThrow("has format version 99");
  writeFileSync(path, "");
  expect(() => Catalog.open(place.folder)).toThrow("has segments but no catalog.sqlite");
  rmSync(path);
  expect(() => Catalog.open(place.folder)).toThrow("has segments but no catalog.sqlite");
  expect(place.files()).toHaveLength(1);
  place.catalog = Catalog.open(join(place.root, "other"));
});

test("a schema gains columns freely, and changes types only where stored values still read right", () => {
  fill({ n: [INT, 1], s: [STRING, "a"] });
  const { catalog } = place;
  catalog.putSchema(schemaWith({ n: "INT", s: "STRING", added: "DOUBLE" }));
  expect(place.rows()).toEqual([[null, 1, "a"]]);
  expect(place.table().columns[0].statistics.nullCount).toBe(1);
  expect(() => catalog.putSchema(schemaWith({ n: "LONG" }))).toThrow("force=true");
  catalog.putSchema(schemaWith({ n: "LONG" }), { force: true });
  expect(place.rows()).toEqual([[1n]]);
  expect(() => catalog.putSchema(schemaWith({ n: "LONG", s: "INT" }), { force: true })).toThrow("hold s as STRING");
});

test("databases keep their names apart", () => {
  const { catalog } = place;
  for (const database of [undefined, "shop"]) {
    catalog.putSchema(schemaWith({ n: "INT" }), { database });
    catalog.createTable({ tableName: "t_OFFLINE", tableType: "OFFLINE" }, database);
  }
  expect([catalog.databases(), catalog.tableNames(), catalog.tableNames("shop")]).toEqual([
    ["default", "shop"],
    ["t"],
    ["shop.t"],
  ]);
  expect(catalog.tableConfig("shop.t").tableName).toBe("shop.t_OFFLINE");
  expect(() => catalog.deleteSchema("shop.t")).toThrow("uses it");
  expect(() => catalog.createTable({ tableName: "default.t", tableType: "OFFLINE" })).toThrow("already exists");
  expect(() => catalog.checkTable({ tableName: "shop.t", tableType: "OFFLINE" }, "other")).toThrow(
    "not in the request's",
  );
});

test("a declared default keeps every digit across a restart", () => {
  const spec = '{"name": "n", "dataType": "LONG", "defaultNullValue": 9007199254740993}';
  place.catalog.putSchema(parseJson(`{"schemaName": "t", "metricFieldSpecs": [${spec}]}`));
  place.catalog.createTable({ tableName: "t", tableType: "OFFLINE" });
  place.reopen();
  expect(place.table().columns[0]).toMatchObject({ standIn: 9007199254740993n, declaresStandIn: true });
});
