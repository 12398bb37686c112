// What a table's config does to its segments: partitions, order, reloads and retention.
import { expect, test } from "bun:test";
import { reloadSegments, rewriteSegments } from "../../src/ingest/reload.ts";
import { deleteExpired } from "../../src/ingest/retention.ts";
import { openSegment } from "../../src/storage/segment.ts";
import { useDataFolder } from "../support/stored.ts";

const place = useDataFolder();
const DAY_MS = 86_400_000;

const partitionedBy = (column, functionName, numPartitions) => ({
  segmentPartitionConfig: { columnPartitionMap: { [column]: { functionName, numPartitions } } },
});
const update = (config) => place.catalog.updateTable({ tableName: "t", tableType: "OFFLINE", ...config });
const reload = () => reloadSegments(place.catalog, "t", place.catalog.segments("t"));
const partitions = () => place.table().segments.map(({ partition, rowCount }) => [partition, rowCount]);

test("each segment holds one partition, in the order of the sorted column", async () => {
  const tableIndexConfig = { ...partitionedBy("n", "Modulo", 3), sortedColumn: ["s"] };
  place.createTable({ n: "LONG", s: "STRING" }, { tableIndexConfig });
  await place.load("f.csv", "n,s\n5,b\n-1,a\n3,\n,z\n2,c\n6,y\n");
  expect(partitions()).toEqual([
    [0, 3],
    [2, 3],
  ]);
  expect(place.rows()).toEqual([
    [6n, "y"],
    [null, "z"],
    [3n, null],
    [-1n, "a"],
    [5n, "b"],
    [2n, "c"],
  ]);
});

test("text goes to the partitions that Kafka's Murmur2 gives", async () => {
  place.createTable({ s: "STRING" }, { tableIndexConfig: partitionedBy("s", "Murmur", 1000) });
  await place.load("f.csv", "s\n42\né\n");
  expect(partitions()).toEqual([
    [186971271 % 1000, 1],
    [417700972 % 1000, 1],
  ]);
});

test("a reload builds indexes, keeps every value and name, and then has nothing to do", async () => {
  const types = [
    "INT",
    "LONG",
    "FLOAT",
    "DOUBLE",
    "BIG_DECIMAL",
    "BIG_DECIMAL",
    "BOOLEAN",
    "TIMESTAMP",
    "JSON",
    "BYTES",
  ];
  const list = { dataType: "STRING", singleValueField: false };
  place.createTable({ ...Object.fromEntries(types.map((type, index) => [`c${index}`, type])), list });
  const lines = [
    "c0,c1,c2,c3,c4,c5,c6,c7,c8,c9,list",
    "2,-9223372036854775808,0.1,-0.0,1.25,123456789012345678901.5,yes,2026-01-01,[1],ff00,a;b",
    "1,9223372036854775807,NaN,1e300,-7,0.1,no,1969-12-31,{},,c",
    "3,,,,,,,,,,",
  ];
  const { segmentNames } = await place.load("f.csv", lines.join("\n"));
  const before = place.rows();
  update({
    tableIndexConfig: { sortedColumn: ["c0"], bloomFilterColumns: ["c1"], invertedIndexColumns: ["c5", "list"] },
  });
  expect(await reload()).toBe(1);
  expect(await reload()).toBe(0);
  place.reopen();
  expect(place.rows()).toEqual([before[1], before[0], before[2]]);
  const [{ name, path }] = place.table().segments;
  expect([name]).toEqual(segmentNames);
  expect(openSegment(path).column("c5").indexes.order.count).toBe(2);
  expect(place.files()).toHaveLength(1);
});

test("a reload partitions old rows, and computes a column that was added", async () => {
  place.createTable({ n: "INT" });
  await place.load("f.csv", "n\n1\n2\n3\n");
  const dimensionFieldSpecs = ["n", "twice", "empty"].map((name) => ({ name, dataType: "INT" }));
  place.catalog.putSchema({ schemaName: "t", dimensionFieldSpecs });
  const ingestionConfig = {
    transformConfigs: [{ columnName: "twice", transformFunction: "n * 2" }],
    filterConfig: { filterFunction: "n = 1" },
  };
  update({ tableIndexConfig: partitionedBy("n", "Modulo", 2), ingestionConfig });
  await reload();
  expect(partitions()).toEqual([
    [0, 1],
    [1, 2],
  ]);
  expect(place.rows()).toEqual([
    [null, 2, 4],
    [null, 1, 2],
    [null, 3, 6],
  ]);
});

test("a rewrite does not bring back a segment that was deleted meanwhile", async () => {
  place.createTable({ n: "INT" });
  for (const text of ["n\n1", "n\n2"]) await place.load("f.csv", text);
  const segments = place.catalog.segments("t");
  // As if a query still read the deleted file.
  place.catalog.subscribe(() => (place.table().segments.length < 2 ? new Promise(() => {}) : Promise.resolve()));
  const rewriting = rewriteSegments(place.catalog, "t", segments);
  place.catalog.deleteSegments("t", [segments[0].name]);
  await expect(rewriting).rejects.toThrow("changed while");
  expect(place.rows()).toEqual([[2]]);
});

test.each([
  ["INT", "1:DAYS:EPOCH", (ms) => ms / DAY_MS],
  ["TIMESTAMP", "TIMESTAMP", (ms) => ms],
  ["STRING", "SIMPLE_DATE_FORMAT|dd/MM/yyyy", (ms) => new Date(ms).toLocaleDateString("en-GB", { timeZone: "UTC" })],
])("retention on a %s column in %s deletes only segments that are wholly old", async (dataType, format, write) => {
  const nowMs = Date.UTC(2020, 2, 5);
  const dateTimeFieldSpecs = [{ name: "at", dataType, format, granularity: "1:DAYS" }];
  place.catalog.putSchema({
    schemaName: "t",
    dimensionFieldSpecs: [{ name: "id", dataType: "STRING" }],
    dateTimeFieldSpecs,
  });
  const segmentsConfig = { timeColumnName: "at", retentionTimeUnit: "DAYS", retentionTimeValue: "10" };
  place.catalog.createTable({ tableName: "t", tableType: "OFFLINE", segmentsConfig });
  const ages = { old: [11, 40], mixed: [9, 35], undated: [40, null], implausible: [nowMs / DAY_MS - 3] };
  for (const [id, days] of Object.entries(ages)) {
    const lines = days.map((age) => `${id},${age === null ? "" : write(nowMs - age * DAY_MS)}`);
    await place.load("f.csv", `id,at\n${lines.join("\n")}`);
  }
  const idsAfterSweep = () => {
    deleteExpired(place.catalog, nowMs);
    return [...new Set(place.rows().map(([, id]) => id))];
  };
  update({ segmentsConfig: { ...segmentsConfig, segmentPushType: "REFRESH" } });
  expect(idsAfterSweep()).toEqual(Object.keys(ages));
  update({ segmentsConfig });
  expect(idsAfterSweep()).toEqual(["mixed", "undated", "implausible"]);
});

test("an enricher parses JSON text for unnesting, and another sees the flat rows", async () => {
  const enricher = (fieldToFunctionMap, preComplexTypeTransform) => ({
    enricherType: "generateColumn",
    properties: { fieldToFunctionMap },
    preComplexTypeTransform,
  });
  const ingestionConfig = {
    enrichmentConfigs: [
      enricher({ items: "jsonStringToListOrMap(text)" }, true),
      enricher({ loud: "upper(items_name)" }),
    ],
    complexTypeConfig: { fieldsToUnnest: ["items"], delimiter: "_" },
  };
  place.createTable({ id: "INT", items_name: "STRING", loud: "STRING" }, { ingestionConfig });
  await place.load("f.csv", 'id|text\n1|[{"name":"a"},{"name":"b"}]\n2|\n');
  expect(place.rows()).toEqual([
    [1, "a", "A"],
    [1, "b", "B"],
    [2, null, null],
  ]);
  await expect(place.load("f.csv", "id|text\n1|[\n")).rejects.toThrow('row 2, column items: "[" is not valid JSON');
});
