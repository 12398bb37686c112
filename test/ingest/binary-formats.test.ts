import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { crc32, zstdCompressSync } from "node:zlib";
import { DuckDBInstance } from "@duckdb/node-api";
import * as arrow from "apache-arrow";
import avro from "avsc";
import { compress } from "snappyjs";
import { useDataFolder } from "../support/stored.ts";

const place = useDataFolder();

function avroFile(fields, records, codec) {
  const snappy = (data, done) => {
    const checksum = Buffer.alloc(4);
    checksum.writeUInt32BE(crc32(data));
    done(null, Buffer.concat([compress(data), checksum]));
  };
  const zstandard = (data, done) => done(null, zstdCompressSync(data));
  const codecs = { ...avro.streams.BlockEncoder.getDefaultCodecs(), snappy, zstandard };
  const schema = {
    type: "record",
    name: "Row",
    fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
  };
  const encoder = new avro.streams.BlockEncoder(schema, { codec, codecs, blockSize: 64 });
  for (const record of records) encoder.write(record);
  return buffer(encoder.end());
}

test.each(["null", "deflate", "snappy", "zstandard"])("Avro with the codec %s keeps its types", async (codec) => {
  const fields = {
    n: ["null", "long"],
    at: ["null", { type: "long", logicalType: "timestamp-micros" }],
    day: { type: "int", logicalType: "date" },
    price: { type: "bytes", logicalType: "decimal", precision: 9, scale: 2 },
    tags: { type: "array", items: ["null", "string"] },
    node: { type: "record", name: "Node", fields: [{ name: "next", type: ["null", "Node"] }] },
  };
  const record = {
    n: 5,
    at: -1500,
    day: 2,
    price: Buffer.from([0xff, 0x85]),
    tags: ["a", null],
    node: { next: { next: null } },
  };
  const bytes = await avroFile(fields, new Array(20).fill(record), codec);
  expect(await place.imported("f.avro", bytes)).toMatchObject({
    columns: ["n LONG", "at TIMESTAMP", "day TIMESTAMP", "price BIG_DECIMAL", "tags STRING ARRAY", "node JSON"],
    rows: new Array(20).fill([5n, -2n, 172_800_000n, "-1.23", ["a", null], '{"next":{"next":null}}']),
  });
  await expect(place.imported("cut.avro", bytes.subarray(0, -20))).rejects.toThrow("cut short");

  place.createTable({ at: "LONG", day: "INT" });
  await place.load("f.avro", bytes);
  expect(place.rows()[0]).toEqual([-1500n, 2]);
});

test("an Avro header past its limit is not called cut short", async () => {
  const bytes = await avroFile({ n: { type: "int", doc: "x".repeat(2 ** 22) } }, [{ n: 1 }], "null");
  await expect(place.imported("wordy.avro", bytes)).rejects.toThrow("larger than 4 MiB");
  await expect(place.imported("cut.avro", bytes.subarray(0, 100))).rejects.toThrow("ends inside its header");
});

test.each(['"long"', '{"type":"long"}'])("an Avro %s keeps all 64 bits", async (long) => {
  // A fixed of these bytes is the zigzag form of the largest long.
  const largest = Buffer.from("feffffffffffffffff01", "hex");
  const fixed = { type: "fixed", name: "F", size: 10 };
  const text = (await avroFile({ n: fixed }, [{ n: largest }], "null")).toString("latin1");
  const asLong = text.replace(/\{[^{]*"fixed"[^}]*\}/, (schema) => long.padEnd(schema.length));
  expect((await place.imported("f.avro", Buffer.from(asLong, "latin1"))).rows).toEqual([[2n ** 63n - 1n]]);
});

test.each(["snappy", "zstd", "gzip", "brotli"])("Parquet that DuckDB wrote with %s keeps its types", async (codec) => {
  const { path } = place.file("f.parquet");
  const duckdb = await (await DuckDBInstance.create()).connect();
  await duckdb.run(`COPY (
    SELECT i::INT AS n, 9007199254740993 + i AS big, CASE WHEN i % 2 = 0 THEN 'é' || i END AS s, '\\xFF'::BLOB AS raw,
      12345678901234567890.123::DECIMAL(30, 3) AS wide, [-0.05::DECIMAL(4, 2), NULL] AS list, DATE '1969-12-31' AS day,
      TIMESTAMP '2026-01-02 03:04:05.678' AS at, {'x': 1.10::DECIMAL(18, 2)} AS nested, MAP {'k': 1} AS map
    FROM range(5000) AS numbers (i)
  ) TO '${path}' (COMPRESSION ${codec}, ROW_GROUP_SIZE 2048)`);
  duckdb.closeSync();
  const { columns, rows } = await place.imported("f.parquet");
  expect(columns.join()).toBe(
    "n INT,big LONG,s STRING,raw BYTES,wide BIG_DECIMAL,list BIG_DECIMAL ARRAY,day TIMESTAMP,at TIMESTAMP,nested JSON,map JSON",
  );
  const constants = [Uint8Array.of(255), "12345678901234567890.123", ["-0.05", null], -86_400_000n, 1767323045678n];
  const rowAt = (i) => [i, 9007199254740993n + BigInt(i), i % 2 ? null : `é${i}`, ...constants, '{"x":1.1}', '{"k":1}'];
  expect(rows).toEqual(Array.from({ length: 5000 }, (_, i) => rowAt(i)));
  await expect(place.imported("cut.parquet", readFileSync(path).subarray(0, -9))).rejects.toThrow(
    "Cannot read cut.parquet",
  );
});

test.each(["file", "stream"])("an Arrow %s keeps its types", async (form) => {
  const table = new arrow.Table({
    big: arrow.vectorFromArray([2n ** 62n + 1n, null], new arrow.Int64()),
    s: arrow.vectorFromArray(["a", null]),
    at: arrow.vectorFromArray([1500, null], new arrow.TimestampMicrosecond()),
    price: arrow.vectorFromArray([Uint32Array.of(-5, -1, -1, -1), null], new arrow.Decimal(2, 9, 128)),
    list: arrow.vectorFromArray([[1, 2], []], new arrow.List(new arrow.Field("item", new arrow.Int32()))),
  });
  const bytes = arrow.tableToIPC(table.concat(table), form);
  const rows = [
    [2n ** 62n + 1n, "a", 1500n, "-0.05", [1, 2]],
    [null, null, null, null, []],
  ];
  expect(await place.imported("f", bytes)).toMatchObject({
    columns: ["big LONG", "s STRING", "at TIMESTAMP", "price BIG_DECIMAL", "list INT ARRAY"],
    rows: [...rows, ...rows],
  });
  await expect(place.imported("cut.arrow", bytes.subarray(0, -20))).rejects.toThrow("Cannot read cut.arrow");
});

// Written by PyArrow's `feather.write_feather`, with `compression` and `chunksize=400`.
test.each(["lz4", "zstd"])("an Arrow file with %s is read", async (codec) => {
  const { rows } = await place.imported("f", readFileSync(`${import.meta.dirname}/files/${codec}.arrow`));
  expect(rows).toEqual(
    Array.from({ length: 1000 }, (_, n) => [BigInt(n % 7), n % 3 ? `é${n % 5}` : null, (n % 9) / 4]),
  );
});

const listOf = (dataType) => ({ dataType, singleValueField: false });
const PAIRS = [
  ["(i * 715827 - 2147483648)::INT", ["INT", "LONG", "DOUBLE", "BIG_DECIMAL", "STRING"]],
  ["(i - 2500) * 3689348814741910", ["LONG", "DOUBLE", "BIG_DECIMAL"]],
  ["(4294967295 - i)::UINTEGER", ["LONG"]],
  ["((i - 2500) / 100)::DECIMAL(9, 2)", ["BIG_DECIMAL", "DOUBLE", "FLOAT"]],
  ["(i * 1999999999999.125)::DECIMAL(38, 3)", ["BIG_DECIMAL"]],
  ["(i * 199999999999.125)::DECIMAL(18, 3)", ["BIG_DECIMAL", "DOUBLE"]],
  ["i / 7", ["DOUBLE", "FLOAT"]],
  ["(i / 7)::FLOAT", ["FLOAT", "DOUBLE"]],
  ["DATE '1965-01-01' + i::INT", ["TIMESTAMP", "INT"]],
  ["make_timestamp((i - 2500) * 3700000000123)", ["TIMESTAMP", "LONG"]],
  ["repeat('é', i % 3) || i", ["STRING", { dataType: "STRING", maxLength: 3 }]],
  ["i % 3 = 0", ["BOOLEAN"]],
  ["('{\"a\": ' || i || '}')::JSON", ["JSON", "STRING"]],
  ["range(i % 4)", [listOf("INT"), listOf("DOUBLE"), listOf("BIG_DECIMAL"), "JSON"]],
  ["['é' || i, NULL, '']", [listOf("STRING")]],
  ["[i / 7, NULL]", [listOf("FLOAT")]],
  ["[NULL, make_timestamp(i * 1000)]", [listOf("TIMESTAMP")]],
  ["[i % 3 = 0]", [listOf("BOOLEAN")]],
];

// `continueOnError` makes a load convert one value at a time, which the tests above hold to DuckDB's values.
test.each(["V1", "V2"])("Parquet %s pages load whole as they do value by value", async (version) => {
  const { path } = place.file("f.parquet");
  const shapes = [
    "i",
    "i % 50",
    "CASE WHEN i % 4 > 0 THEN i END",
    "CASE WHEN i % 4 > 0 THEN i % 50 END",
    "NULL::BIGINT",
  ];
  const columns = PAIRS.flatMap(([sql, types]) =>
    types.flatMap((type) => shapes.map((shape) => [sql.replaceAll(/\bi\b/g, `(${shape})`), type])),
  );
  const duckdb = await (await DuckDBInstance.create()).connect();
  const items = columns.map(([sql], index) => `${sql} AS c${index}`);
  await duckdb.run(`COPY (SELECT ${items} FROM range(5000) AS numbers (i)) TO '${path}' (PARQUET_VERSION ${version})`);
  duckdb.closeSync();
  const loaded = async (continueOnError) => {
    const types = Object.fromEntries(columns.map(([, type], index) => [`c${index}`, type]));
    place.createTable(types, { ingestionConfig: { continueOnError } });
    expect((await place.load("f.parquet")).rowCount).toBe(5000);
    const rows = place.rows();
    place.catalog.deleteTable("t");
    return rows;
  };
  expect(await loaded(false)).toEqual(await loaded(true));
});

test("a bad value in a Parquet dictionary fails the row that has it", async () => {
  const { path } = place.file("f.parquet");
  const duckdb = await (await DuckDBInstance.create()).connect();
  await duckdb.run(`COPY (SELECT if(i = 8999, 'x', '1') AS n FROM range(9000) AS numbers (i)) TO '${path}'`);
  duckdb.closeSync();
  place.createTable({ n: "INT" });
  await expect(place.load("f.parquet")).rejects.toThrow('row 9000, column n: "x" is not an INT');
});

/** Files with one column, `at`, of these counts of microseconds. */
const MICROSECOND_FILES = {
  avro: (counts) =>
    avroFile(
      { at: { type: "long", logicalType: "timestamp-micros" } },
      counts.map((at) => ({ at })),
      "null",
    ),
  arrow(counts) {
    const data = BigInt64Array.from(counts, (count) => 1000n * BigInt(count));
    const at = arrow.makeVector(arrow.makeData({ type: new arrow.TimestampNanosecond(), data }));
    return arrow.tableToIPC(new arrow.Table({ at }));
  },
  async parquet(counts) {
    const { path } = place.file("written.parquet");
    const duckdb = await (await DuckDBInstance.create()).connect();
    await duckdb.run(`COPY (SELECT make_timestamp(unnest([${counts}])) AS at) TO '${path}'`);
    duckdb.closeSync();
    return readFileSync(path);
  },
  csv: (counts) => `at\n${counts.map(isoTextOf).join("\n")}\n`,
  json: (counts) => JSON.stringify(counts.map((count) => ({ at: isoTextOf(count) }))),
};

function isoTextOf(count) {
  return Temporal.Instant.fromEpochNanoseconds(1000n * BigInt(count)).toString();
}

test.each(Object.keys(MICROSECOND_FILES))("times in %s never lose digits silently", async (format) => {
  const name = `f.${format}`;
  const whole = await place.imported(name, await MICROSECOND_FILES[format]([1767323045678000]));
  expect(whole).toMatchObject({ rows: [[1767323045678n]], notes: [] });

  const content = await MICROSECOND_FILES[format]([1767323045678000, 1767323045678999, -1]);
  const notes = [expect.stringContaining('at keeps milliseconds, so times such as "2026-01-02T03:04:05.678999Z"')];
  const rows = [[1767323045678n], [1767323045678n], [-1n]];
  expect(await place.imported(name, content)).toMatchObject({ rows, notes });
  for (const continueOnError of [false, true]) {
    place.createTable({ at: "TIMESTAMP" }, { ingestionConfig: { continueOnError } });
    expect((await place.load(name, content)).notes).toEqual(notes);
    place.catalog.deleteTable("t");
  }

  place.catalog.deleteSchema("t");
  place.createTable({ at: "STRING" });
  expect((await place.load(name, content)).notes).toEqual([]);
  expect(place.rows().flat()).toEqual([
    "2026-01-02T03:04:05.678Z",
    "2026-01-02T03:04:05.678999Z",
    "1969-12-31T23:59:59.999999Z",
  ]);
});

test("Arrow timestamps are exact in every unit, in lists too", async () => {
  const times = (type, count) => arrow.makeData({ type, data: BigInt64Array.of(count) });
  const child = times(new arrow.TimestampNanosecond(), 1767323045678999999n);
  const type = new arrow.List(new arrow.Field("item", child.type));
  const table = new arrow.Table({
    seconds: arrow.makeVector(times(new arrow.TimestampSecond(), 1767323045n)),
    millis: arrow.makeVector(times(new arrow.TimestampMillisecond(), 1767323045678n)),
    nanos: arrow.makeVector(arrow.makeData({ type, child, valueOffsets: Int32Array.of(0, 1) })),
  });
  const { rows, notes } = await place.imported("f.arrow", arrow.tableToIPC(table));
  expect(rows).toEqual([[1767323045000n, 1767323045678n, [1767323045678n]]]);
  expect(notes).toEqual([expect.stringContaining("05.678999999Z")]);
});

const fixture = (name) => readFileSync(`${import.meta.dirname}/files/${name}`);

// Both were written by PyArrow from one table; the Parquet file with LZ4 and checksums.
test.each(["types.arrow", "types.parquet"])("the rarer types of %s keep their values", async (name) => {
  const { columns, rows } = await place.imported(name, fixture(name));
  expect(columns.map((column, index) => [column, ...rows.map((row) => row[index])])).toEqual([
    ["wide BIG_DECIMAL", `-1${"0".repeat(50)}.25`, null],
    ["marked STRING", "\ufeffa", ""],
    ["large LONG ARRAY", [1n, null], null],
    ["view BYTES", Uint8Array.of(255), null],
    ["dates JSON", '{"2020-01-02T00:00:00.000Z":1}', "{}"],
    ["names JSON", '{"__proto__":1,"size":2}', "{}"],
    ["id STRING", "00000000-0000-0000-0000-000000000005", null],
    ["json JSON", '{"a":12345678901234567890}', '"12"'],
    ["record JSON", '{"toJSON":"NaN"}', null],
  ]);
});

test("a Parquet page that fails its checksum is refused", async () => {
  const bytes = fixture("types.parquet");
  bytes[bytes.indexOf("1234567890")] ^= 1;
  await expect(place.imported("f.parquet", bytes)).rejects.toThrow("a page fails its checksum");
});

// The expected rows are those that PyArrow reads.
test("Parquet's older lists of two levels are read", async () => {
  expect((await place.imported("f.parquet", fixture("two-level-lists.parquet"))).rows).toEqual([
    [[1, 2], '[{"a":1,"b":2},{"a":3,"b":null}]', '[{"a":1},{"a":2}]', "[[1,2],[],[3]]"],
    [[], "[]", "[]", "[]"],
    [null, null, null, null],
  ]);
});

test("an Arrow file may have no batch, but not two columns of one name", async () => {
  const field = new arrow.Field("a", new arrow.List(new arrow.Field("item", new arrow.Int32())));
  const written = (...fields) => {
    const writer = new arrow.RecordBatchStreamWriter().reset(undefined, new arrow.Schema(fields));
    return writer.finish().toUint8Array(true);
  };
  expect(await place.imported("f.arrow", written(field))).toMatchObject({ columns: ["a INT ARRAY"], rows: [] });
  await expect(place.imported("f.arrow", written(field, field))).rejects.toThrow("two columns called a");
});

test("Avro's logical types are followed on the types that they are for, and ignored on others", async () => {
  const fields = {
    time: { type: "long", logicalType: "time-micros" },
    text: { type: "string", logicalType: "date" },
    id: { type: "fixed", name: "Id", size: 16, logicalType: "uuid" },
    amount: { type: "bytes", logicalType: "big-decimal" },
  };
  const record = { time: 5, text: "soon", id: Buffer.alloc(16, 0xab), amount: Buffer.of(2, 125, 4) };
  expect(await place.imported("f.avro", await avroFile(fields, [record], "null"))).toMatchObject({
    columns: ["time LONG", "text STRING", "id STRING", "amount BIG_DECIMAL"],
    rows: [[5n, "soon", "abababab-abab-abab-abab-abababababab", "1.25"]],
  });
});

test("Parquet lists may be NULL, empty or hold NULL", async () => {
  const { path } = place.file("f.parquet");
  const duckdb = await (await DuckDBInstance.create()).connect();
  await duckdb.run(`COPY (FROM (VALUES (NULL), ([]), ([NULL]), ([1, NULL, 2]), ([]))) TO '${path}'`);
  duckdb.closeSync();
  expect((await place.imported("f.parquet")).rows).toEqual([[null], [[]], [[null]], [[1, null, 2]], [[]]]);
});

test.each(["types.arrow", "types.parquet"])("a damaged %s loads or is refused, and never hangs", async (name) => {
  const whole = fixture(name);
  for (let position = 8; position < whole.length - 8; position += 23) {
    const damaged = Buffer.from(whole).fill(position % 2 ? 0x7f : 0xff, position, position + 3);
    const outcome = await place.imported(name, damaged).then(
      () => "loaded",
      ({ code }) => code,
    );
    expect([position, outcome]).toEqual([position, expect.stringMatching(/^(loaded|badInput|unsupported)$/)]);
  }
});

test("an Avro map keeps its keys, and a damaged count in one or in the header is refused", async () => {
  const fields = { m: ["null", { type: "map", values: { type: "array", items: "double" } }] };
  const whole = await avroFile(fields, [{ m: { key: [1.5, 2.5] } }], "null");
  expect((await place.imported("f.avro", whole)).rows).toEqual([['{"key":[1.5,2.5]}']]);
  for (const position of [4, whole.lastIndexOf("key") + 3]) {
    const damaged = Buffer.from(whole).fill(0xfe, position, position + 5);
    damaged[position + 5] = 1;
    await expect(place.imported("f.avro", damaged)).rejects.toThrow("an array or a map is damaged");
  }
});
