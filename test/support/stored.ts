// Temporary catalogs, and a plain reader of their segments that follows format.ts a row at a time.
import { afterEach, beforeEach } from "bun:test";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Catalog } from "../../src/catalog/catalog.ts";
import { fromBytes, fromInteger } from "../../src/columns/codec.ts";
import { typeText } from "../../src/columns/types.ts";
import { importFile, loadFile } from "../../src/ingest/load.ts";
import { BLOCK_ROWS, BlockEntry } from "../../src/storage/format.ts";
import { openSegment } from "../../src/storage/segment.ts";

/** Gives each test of the file a new data folder. */
export function useDataFolder() {
  const place = new Place();
  beforeEach(() => place.create());
  afterEach(() => place.remove());
  return place;
}

class Place {
  create() {
    this.root = mkdtempSync(join(tmpdir(), "solera-test-"));
    this.folder = join(this.root, "data");
    this.catalog = Catalog.open(this.folder);
    this.importCount = 0;
  }

  remove() {
    this.catalog.close();
    rmSync(this.root, { recursive: true });
  }

  reopen() {
    this.catalog.close();
    this.catalog = Catalog.open(this.folder);
  }

  files(subfolder = "segments") {
    return readdirSync(join(this.folder, subfolder));
  }

  /** Writes a file to load. `options` are reader options, without their prefix. */
  file(name, content, options = {}) {
    const path = join(this.root, name);
    if (content !== undefined) writeFileSync(path, content);
    const entries = Object.entries(options).map(([key, value]) => [`recordReader.prop.${key}`, value]);
    return { path, options: Object.fromEntries(entries) };
  }

  /** Makes the table `t`. A column is a type's name or the rest of a field spec. */
  createTable(columns, config = {}) {
    const dimensionFieldSpecs = Object.entries(columns).map(([name, spec]) => ({
      name,
      ...(typeof spec === "string" ? { dataType: spec } : spec),
    }));
    this.catalog.putSchema({ schemaName: "t", dimensionFieldSpecs, columnOrder: Object.keys(columns) });
    this.catalog.createTable({ tableName: "t", tableType: "OFFLINE", ...config });
  }

  load(name, content, options) {
    return loadFile(this.catalog, "t", this.file(name, content, options));
  }

  /** Makes a table of a file, and reads it back. */
  async imported(name, content, options) {
    const table = `imported${this.importCount++}`;
    const { notes } = await importFile(this.catalog, table, this.file(name, content, options));
    const columns = this.table(table).columns.map(({ name, type }) => `${name} ${typeText(declared(type))}`);
    return { columns, rows: this.rows(table), notes };
  }

  table(name = "t") {
    return this.catalog.snapshot().tables.get(name);
  }

  rows(name = "t") {
    const { columns, segments } = this.table(name);
    return segments.flatMap(({ path, rowCount }) => {
      const values = columns.map((column) => storedValues(path, column.name, declared(column.type)));
      return Array.from({ length: rowCount }, (_, row) => values.map((column) => column[row]));
    });
  }
}

function declared(type) {
  return type.name === "BIG_DECIMAL" ? { name: type.name } : type;
}

export function blockEntries(column) {
  const directory = Buffer.from(column.directory());
  return Array.from({ length: directory.length / BlockEntry.size }, (_, index) => {
    const entry = directory.subarray(index * BlockEntry.size);
    const longs = ["min", "max", "step"].map((part) => [part, entry.readBigInt64LE(BlockEntry[part])]);
    const words = ["width", "nullCount", "offset"].map((part) => [part, entry.readUInt32LE(BlockEntry[part])]);
    return Object.fromEntries([...longs, ...words]);
  });
}

export function storedValues(path, name, type) {
  const segment = openSegment(path);
  const column = segment.column(name);
  if (!column) return new Array(segment.rowCount).fill(null);
  const dictionary = Buffer.from(column.dictionary());
  return blockEntries(column).flatMap(({ min, max, step, width, nullCount }, index) => {
    const rowCount = Math.min(BLOCK_ROWS, segment.rowCount - index * BLOCK_ROWS);
    const block = Buffer.from(column.block(index));
    const body = block.subarray(nullCount > 0 ? 16 * Math.ceil(rowCount / 128) : 0);
    return Array.from({ length: rowCount }, (_, row) => {
      if (nullCount > 0 && !((block[row >> 3] >> (row & 7)) & 1)) return null;
      if (column.encoding.kind === "bytes") return listed(type, body, rowCount, row);
      const number = width === 8 ? body.readBigUInt64LE(8 * row) : BigInt(width && body.readUIntLE(width * row, width));
      const integer = BigInt.asIntN(64, min + step * number);
      if (integer < min || integer > max) throw new Error("A value lies outside the bounds of its block.");
      return decoded(type, column.encoding, integer, dictionary);
    });
  });
}

function decoded(type, { kind, scale, count }, integer, dictionary) {
  if (kind === "dictionary") return listed(type, dictionary, count, Number(integer));
  if (kind === "decimals") return fromInteger({ name: "BIG_DECIMAL", fixed: { scale } }, integer);
  if (kind === "scaledDoubles") return Number(integer) / 10 ** scale;
  if (kind === "integers") return type.name === "BOOLEAN" ? integer === 1n : fromInteger(type, integer);
  return new Float64Array(BigInt64Array.of(integer < 0n ? integer ^ (2n ** 63n - 1n) : integer).buffer)[0];
}

function listed(type, list, count, index) {
  const content = 4 * (count + 1);
  return fromBytes(type, list, content + list.readUInt32LE(4 * index), content + list.readUInt32LE(4 * index + 4));
}
