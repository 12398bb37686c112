import { expect, test } from "bun:test";
import { readSchema } from "../../src/catalog/schema.ts";
import { checkAgainstSchema, readTableConfig } from "../../src/catalog/table-config.ts";

const n = { name: "n", dataType: "INT" };
const table = (rest) => ({ tableName: "t", tableType: "OFFLINE", ...rest });

test("a Pinot schema lists its columns by name, with Pinot's stand-ins", () => {
  const schema = readSchema({
    schemaName: "t",
    dimensionFieldSpecs: [{ name: "tags", dataType: "STRING", singleValueField: "false", colour: 1 }, n],
    metricFieldSpecs: [{ name: "Total", dataType: "LONG" }],
    dateTimeFieldSpecs: [{ name: "at", dataType: "TIMESTAMP", format: "TIMESTAMP", granularity: "1:DAYS" }],
  });
  expect(schema.fields.map(({ name, standIn }) => [name, standIn])).toEqual([
    ["Total", 0n],
    ["at", 0n],
    ["n", -2147483648],
    ["tags", ["null"]],
  ]);
  expect(schema.json.metricFieldSpecs).toEqual([{ name: "Total", dataType: "LONG", fieldType: "METRIC" }]);
  expect(schema.unrecognizedProperties).toEqual({ "/dimensionFieldSpecs/0/colour": 1 });
});

test.each([
  [{}, "no columns"],
  [{ schemaName: "../t", dimensionFieldSpecs: [n] }, "must have the form"],
  [{ schemaName: "a b", dimensionFieldSpecs: [n] }, "letters, digits"],
  [{ dimensionFieldSpecs: [n, n] }, "two columns named n"],
  [{ dimensionFieldSpecs: [{ name: "n", dataType: "WAT" }] }, "/dimensionFieldSpecs/0/dataType must be one of"],
  [{ dimensionFieldSpecs: [{ name: "n", dataType: "UUID" }] }, "UUID, which is not supported"],
  [{ dimensionFieldSpecs: [{ ...n, defaultNullValue: "x" }] }, '"x" is not an INT'],
  [{ dimensionFieldSpecs: [n], primaryKeyColumns: ["m"] }, "names the column m"],
  [{ metricFieldSpecs: [{ name: "s", dataType: "STRING" }] }, "cannot have the type STRING"],
  [{ dateTimeFieldSpecs: [n] }, "format is required"],
])("the schema %j is refused", (json, message) => {
  expect(() => readSchema({ schemaName: "t", ...json })).toThrow(message);
});

test.each([
  [{ tableType: "REALTIME" }, "a REALTIME table needs streamConfigMaps"],
  [{ upsertConfig: {} }, "Upsert"],
  [{ dedupConfig: { dedupEnabled: true } }, "Deduplication"],
  [{ ingestionConfig: { filterConfig: { filterFunction: "Groovy({n > 1}, n)" } } }, "Groovy"],
  [{ isDimTable: true }, "needs primaryKeyColumns"],
  [{ tableIndexConfig: { invertedIndexColumns: ["m"] } }, "names the column m"],
])("the table config %j is refused", (json, message) => {
  const schema = readSchema({ schemaName: "t", dimensionFieldSpecs: [n] });
  expect(() => checkAgainstSchema(readTableConfig(table(json)), schema)).toThrow(message);
});

test("tuning that has no effect is reported", () => {
  const config = table({
    segmentsConfig: { replication: 3 },
    tenants: { broker: "DefaultTenant" },
    tableIndexConfig: { loadMode: "MMAP", noDictionaryColumns: ["n"], invertedIndexColumns: ["n"] },
    upsertConfig: { mode: "NONE" },
  });
  expect(readTableConfig(config).unrecognizedProperties).toEqual({
    "/tableIndexConfig/noDictionaryColumns": ["n"],
  });
});
