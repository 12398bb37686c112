// Segments are damaged and their checksums then repaired, so that only the reader's own checks stand in the way.
// Under its own name such a file is refused at once, so most get a name without a seal, as working copies have.
import { afterAll, expect, test } from "bun:test";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { crc32 } from "node:zlib";
import { aligned, readFooter } from "../../src/storage/container.ts";
import { BlockEntry } from "../../src/storage/format.ts";
import { any, makeTables } from "../sql/fuzz/tables.ts";
import { declarationsOf } from "../sql/fuzz/trial.ts";
import { TestDatabase } from "../support/database.ts";
import { damageBytes, damageData, faultOfError, faultsIn, TIMEOUT_MS } from "./damage.ts";

/** Shows queries a copy of a segment in the place of the real one. */
class DamagedDatabase extends TestDatabase {
  copyCount = 0;

  replace(table, keepsName, change) {
    const [segment, ...others] = table.segments;
    const folder = join(this.folder, `copy-${this.copyCount++}`);
    const path = join(folder, keepsName ? basename(segment.path) : "unsealed");
    mkdirSync(folder);
    writeFileSync(path, change(readFileSync(segment.path)));
    const shown = { tables: new Map([[table.name, { ...table, segments: [{ ...segment, path }, ...others] }]]) };
    this.snapshot = () => shown;
    this.republish();
  }
}

const database = new DamagedDatabase();
afterAll(() => database.close());

const sources = [1, 2, 3, 4, 5, 6].map((seed) => makeTables(seed, seed > 4 ? "medium" : "small").tables.at(-1));
const long = Array.from({ length: 9000 }, (_, row) => [row % 5 === 0 ? null : row * 3, `text number ${row}`]);
sources.push({
  columns: [
    { name: "a", type: "LONG" },
    { name: "s", type: "STRING" },
  ],
  rows: long,
  options: {},
});
for (const [index, source] of sources.entries()) {
  const names = source.columns.map(({ name }) => name);
  const indexes = index % 2 === 0 ? { invertedIndexColumns: names, bloomFilterColumns: names } : {};
  const tableIndexConfig = { ...source.options.tableIndexConfig, ...indexes };
  database.addTable(`t${index}`, declarationsOf(source), source.rows, { ...source.options, tableIndexConfig });
}
const tables = [...database.snapshot().tables.values()];

function damaged(random, file, name) {
  const footer = readFooter("", file);
  const layout = footer.columns.find((column) => column.name === name);
  const bytesOf = ({ offset, byteLength }) => file.subarray(offset, offset + byteLength);
  const directories = [layout.directory, layout.order?.keys, layout.order?.rows].filter(Boolean);
  const others = [layout.dictionary, layout.bloom].filter(Boolean);
  const entries = () =>
    directories.flatMap((directory) =>
      Array.from({ length: directory.byteLength / BlockEntry.size }, (_, index) => {
        const entry = bytesOf(directory).subarray(index * BlockEntry.size);
        return {
          entry,
          offset: entry.readUInt32LE(BlockEntry.offset),
          byteLength: entry.readUInt32LE(BlockEntry.byteLength),
        };
      }),
    );
  const target = any(random, [
    undefined,
    any(random, directories),
    any(random, entries()),
    any(random, [...others, entries()[0]]),
  ]);
  if (target) damageBytes(random, bytesOf(target));
  for (const block of entries()) block.entry.writeUInt32LE(crc32(bytesOf(block)), BlockEntry.checksum);
  for (const region of [...directories, ...others]) region.checksum = crc32(bytesOf(region));
  if (!target) damageData(random, random.below(8) === 0 ? footer : layout);
  return withFooter(file, Buffer.from(JSON.stringify(footer)));
}

function withFooter(file, text) {
  const trailer = Buffer.from(file.subarray(-16));
  const start = file.length - trailer.length - aligned(trailer.readUInt32LE(0));
  trailer.writeUInt32LE(text.length, 0);
  trailer.writeUInt32LE(crc32(text), 4);
  return Buffer.concat([file.subarray(0, start), Buffer.concat([text], aligned(text.length)), trailer]);
}

/** Between them they use the column's bounds, order, indexes and inner layout. */
function queriesOn(table, { name, type }) {
  const from = `FROM ${table.name}`;
  const reading = `SELECT ${name} ${from}`;
  if (type.name === "MAP") return [reading, `SELECT max(${name}['y']) ${from}`];
  const grouping = `SELECT ${name}, count(*) ${from} GROUP BY 1 ORDER BY 1`;
  if (type.name === "ARRAY") return [grouping, `SELECT arraySort(${name}), u.e ${from}, UNNEST(${name}) AS u(e)`];
  const constant = { STRING: "'ab'", JSON: "'{}'", BYTES: "X''", BOOLEAN: "TRUE" }[type.name] ?? "3";
  return [
    grouping,
    `SELECT ${name}, a ${from} WHERE ${name} = ${constant}`,
    `SELECT ${name}, count(*) ${from} WHERE ${name} <= ${constant} GROUP BY 1`,
    `SELECT max(upper(reverse(CAST(${name} AS VARCHAR)))) ${from}`,
  ];
}

test(
  "a damaged segment with sound checksums gives an answer or a clear error",
  async () => {
    const counts = { answered: 0, malformed: 0 };
    const faults = await faultsIn(400, async (random) => {
      const table = any(random, tables);
      const column = any(random, table.columns);
      database.replace(table, random.below(8) === 0, (file) => damaged(random, file, column.name));
      for (const sql of queriesOn(table, column)) {
        const error = await database.query(sql, { timeoutMs: 60_000 }).then(
          () => undefined,
          (thrown) => thrown,
        );
        if (error && faultOfError(error)) return `${sql}: ${error.message}`;
        if (!error) counts.answered++;
        if (error?.code !== "damagedSegment") continue;
        counts.malformed += Number(!error.message.includes("checksum"));
        break;
      }
    });
    expect(faults).toEqual([]);
    expect(Math.min(counts.answered, counts.malformed)).toBeGreaterThan(100);
  },
  TIMEOUT_MS,
);
