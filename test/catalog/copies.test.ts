import { expect, test } from "bun:test";
import { CatalogCopy } from "../../src/catalog/copy.ts";
import { INT } from "../../src/columns/types.ts";
import { createTableFromValues } from "../../src/ingest/from-values.ts";
import { useDataFolder } from "../support/stored.ts";

const place = useDataFolder();

function fill(table, values) {
  createTableFromValues(place.catalog, table, [{ name: "n", type: INT, values }], { segmentRows: 2 });
}

test("a transaction changes segments and documents together, or not at all", () => {
  fill("t", [1, 2, 3]);
  const { catalog } = place;
  const before = catalog.table("t");
  const change = () => {
    catalog.deleteSegments("t", [before.segments[0].name]);
    catalog.putDocument("offsets", "t", { next: 7 });
  };
  const fail = () => {
    change();
    throw new Error("Changed my mind.");
  };
  expect(() => catalog.transaction(fail)).toThrow("Changed my mind.");
  expect([catalog.table("t"), catalog.document("offsets", "t")]).toEqual([before, undefined]);
  catalog.transaction(change);
  place.reopen();
  expect([place.rows(), place.catalog.document("offsets", "t")]).toEqual([[[3]], { next: 7 }]);
});

test("a copy is brought up to date by only what has changed", () => {
  fill("t", [1, 2, 3, 4, 5]);
  fill("u", [1]);
  const { catalog } = place;
  const copy = new CatalogCopy();
  copy.apply(catalog.store.changesSince(0));
  const untouched = copy.table("u");
  expect(catalog.store.changesSince(copy.version)).toBeUndefined();

  catalog.deleteSegments("t", [catalog.segments("t")[1].name]);
  const changes = catalog.store.changesSince(copy.version);
  expect(changes.entries.map(({ kind }) => kind).sort()).toEqual(["segments/t", "table"]);
  copy.apply(changes);
  expect(copy.table("t")).toEqual(catalog.table("t"));
  expect(copy.table("u")).toBe(untouched);
});

test("a copy that is ahead of the catalog is replaced whole", () => {
  fill("t", [1]);
  const copy = new CatalogCopy();
  copy.apply({ version: 99, isWhole: true, entries: [{ kind: "note", name: "stale", body: "1" }] });
  copy.apply(place.catalog.store.changesSince(copy.version));
  expect([copy.tableNames(), copy.document("note", "stale")]).toEqual([["t"], undefined]);
});

test("a segment's range is given only where no value is missing, and its partition only while the rule stands", () => {
  fill("t", [4, -1, null, 9]);
  expect(place.table().segments.map(({ ranges }) => ranges)).toEqual([{ n: [-1, 4] }, {}]);

  const { catalog } = place;
  const partitionedIn = (numPartitions) => {
    const columnPartitionMap = { n: { functionName: "Modulo", numPartitions } };
    return {
      tableName: "t",
      tableType: "OFFLINE",
      tableIndexConfig: { segmentPartitionConfig: { columnPartitionMap } },
    };
  };
  catalog.updateTable(partitionedIn(2));
  const [segment] = catalog.segments("t");
  catalog.putDocument("segments/t", segment.fileName, { ...segment, partition: 1 });
  catalog.updateTable({ ...partitionedIn(2), segmentsConfig: { replication: 2 } });
  expect(place.table().segments[0].partition).toBe(1);
  catalog.updateTable(partitionedIn(3));
  expect(place.table().segments[0].partition).toBeUndefined();
});
