// The changes that can be made to schemas, tables and segments. Each is one transaction, and then a new snapshot.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { sameType } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { type ColumnSummary, mergeSummaries, withoutCopies } from "../storage/summary.ts";
import type { WrittenSegment } from "../storage/writer.ts";
import { type Entry, Kind, type TableDocument, tableOf } from "./copy.ts";
import { type Database, SqliteDatabase } from "./database.ts";
import { DataFolder } from "./folder.ts";
import { checkHybrid } from "./hybrid.ts";
import type { JsonObject } from "./json.ts";
import { checkLogicalTables, type LogicalTable } from "./logical.ts";
import { typedName, withoutTypeSuffix } from "./names.ts";
import { readSchema, type Schema } from "./schema.ts";
import type { CatalogSnapshot } from "./snapshot.ts";
import { Snapshots } from "./snapshots.ts";
import { Store } from "./store.ts";
import { claimStore } from "./store-claim.ts";
import { misreadColumn, type SegmentSummary, storedRanges, type Table } from "./table.ts";
import { checkAgainstSchema, readTableConfig, type TableConfig } from "./table-config.ts";
import { WritableCopy } from "./transactions.ts";

export type { JsonObject, SegmentSummary };

/** `name` is as the catalog lists it. `json` is the document as replies show it. */
export type Accepted = Readonly<{ name: string; json: JsonObject; unrecognizedProperties: JsonObject }>;

/** Resolves once no query reads an older snapshot. */
type Publish = (snapshot: CatalogSnapshot) => Promise<void>;

/** What a cluster adds to a load. */
export interface Distributor {
  serverCount(config: TableConfig): number;
  /** Copies a segment's file from the store to `path`. */
  fetch(table: string, fileName: string, path: string): Promise<void>;
  /** Has servers load the files, calls `commit`, and waits until every broker shows the change. */
  distribute<Result>(config: TableConfig, written: readonly WrittenSegment[], commit: () => Result): Promise<Result>;
}

/** By default, the catalog and the segments are both in the data folder. */
type CatalogOptions = Readonly<{ database?: Database; storeLocation?: string }>;

export class Catalog extends WritableCopy {
  distributor?: Distributor;
  private readonly snapshots: Snapshots;
  private readonly subscribers: Publish[] = [];

  private constructor(
    readonly files: DataFolder,
    store: Store,
  ) {
    super(store);
    this.snapshots = new Snapshots(this, files.segments);
    this.onChange((entries, isOwn) => this.publish(isOwn ? droppedFiles(this, entries) : []));
  }

  /** Makes the folder if need be and, with SQLite, holds it against other processes. Reads no segment. */
  static open(folder: string, { database, storeLocation }: CatalogOptions = {}): Catalog {
    const files = new DataFolder(folder);
    if (!database) files.checkHasCatalog();
    const store = new Store(database ?? new SqliteDatabase(files.path));
    try {
      const catalog = new Catalog(files, store);
      claimStore(catalog, storeLocation, files.segments);
      // With a shared catalog, an unlisted file may be another controller's load.
      if (!database) files.sweep(new Set(catalog.fileNames()));
      return catalog;
    } catch (error) {
      store.database.close();
      throw error;
    }
  }

  get folder(): string {
    return this.files.path;
  }

  close(): void {
    this.store.database.close();
  }

  /** A new path for an upload. The caller removes the file; after a crash, the next start does. */
  temporaryPath(): string {
    return this.files.temporaryPath();
  }

  /** For an engine in this process. */
  snapshot(): CatalogSnapshot {
    return this.snapshots.current();
  }

  /** Calls `publish` now and after each change. */
  subscribe(publish: Publish): Promise<void> {
    this.subscribers.push(publish);
    return publish(this.snapshot());
  }

  /** Replaces all of it. */
  setClusterConfig(entries: Readonly<Record<string, string>>): void {
    this.putDocument(Kind.cluster, "config", entries);
  }

  checkSchema(json: unknown, database?: string): Accepted {
    return readSchema(json, database);
  }

  /** Without `force`, the schema of a table can only gain columns. */
  putSchema(json: unknown, options: { database?: string; override?: boolean; force?: boolean } = {}): Accepted {
    const schema = readSchema(json, options.database);
    this.redefine(schema.name, () => {
      if (options.override === false && this.hasSchema(schema.name)) {
        throw new SoleraError("conflict", `Schema ${schema.name} already exists.`);
      }
      for (const name of this.tablesNamed(schema.name))
        checkSchemaChange(this.table(name), schema, options.force ?? false);
      this.putDocument(Kind.schema, schema.name, schema.json);
    });
    return schema;
  }

  deleteSchema(name: string): void {
    this.redefine(name, () => {
      this.schema(name);
      const [table] = this.tablesNamed(name);
      if (table) {
        throw new SoleraError("conflict", `Cannot delete schema ${name}, as the table ${typedName(table)} uses it.`);
      }
      this.putDocument(Kind.schema, name, undefined);
    });
  }

  checkTable(json: unknown, database?: string): Accepted {
    const config = readTableConfig(json, database);
    this.schemaFor(config);
    return config;
  }

  createTable(json: unknown, database?: string): Accepted {
    const config = readTableConfig(json, database);
    this.transaction(() => this.createFilledTable(this.schemaFor(config), config, []));
    return config;
  }

  /** Makes the schema, the table and its first segments in one step. Returns the segments' names. */
  createFilledTable(schema: Schema, config: TableConfig, written: readonly WrittenSegment[]): string[] {
    return this.redefine(config.name, () => {
      this.checkAbsent(config.name);
      checkAgainstSchema(config, schema);
      this.putDocument(Kind.schema, withoutTypeSuffix(config.name), schema.json);
      this.saveTable(config, []);
      return this.addSegments(config.name, written);
    });
  }

  checkAbsent(table: string): void {
    if (this.hasTable(table)) throw new SoleraError("conflict", `Table ${typedName(table)} already exists.`);
  }

  updateTable(json: unknown, database?: string): Accepted {
    const config = readTableConfig(json, database);
    this.redefine(config.name, () => {
      const { schema, summaries } = this.table(config.name);
      checkAgainstSchema(config, schema);
      this.saveTable(config, summaries);
    });
    return config;
  }

  /** Its schema stays, as in Pinot. */
  deleteTable(name: string): void {
    this.redefine(name, () => {
      this.deleteSegments(name);
      this.putDocument(Kind.table, name, undefined);
      for (const kindOf of [Kind.checkpoints, Kind.receipts, Kind.controls]) this.deleteDocuments(kindOf(name));
    });
  }

  /** `undefined` deletes it, and leaves its members alone. */
  putLogicalTable(name: string, table: LogicalTable | undefined): void {
    this.redefine(name, () => {
      this.putDocument(Kind.logicalTable, name, table);
      checkLogicalTables(this, name);
    });
  }

  /** How many servers share a table's segments. */
  serverCount(config: TableConfig): number {
    return this.distributor?.serverCount(config) ?? 1;
  }

  /** Where this process can read a segment. In a cluster that is a copy at `temporaryPath`, which the caller removes. */
  async segmentPath(table: string, fileName: string, temporaryPath: () => string): Promise<string> {
    const path = this.distributor ? temporaryPath() : join(this.files.segments, fileName);
    await this.distributor?.fetch(table, fileName, path);
    return path;
  }

  /** Runs `change`, which adds the files that were written under `config`, as one transaction that queries then see. */
  async commitSegments<Result>(
    config: TableConfig,
    written: readonly WrittenSegment[],
    change: () => Result,
  ): Promise<Result> {
    const commit = () =>
      this.transaction(() => {
        const { layout } = this.hasTable(config.name) ? this.table(config.name).config : config;
        if (!isDeepStrictEqual(layout.partitioning, config.layout.partitioning)) throw changedDuringLoad(config.name);
        return change();
      });
    return this.distributor ? this.distributor.distribute(config, written, commit) : commit();
  }

  /** Adds all of the files or none. Returns the segments' names. */
  addSegments(name: string, written: readonly WrittenSegment[]): string[] {
    if (written.length > 0) this.files.syncSegments();
    return this.transaction(() => {
      const { schema, config, segments, summaries } = this.table(name);
      if (written.some(({ columns }) => misreadColumn(columns, schema.fields))) throw changedDuringLoad(name);
      const merged = written.reduce((earlier, { columns }) => mergeSummaries(earlier, columns), summaries);
      this.saveTable(config, merged);
      // A segment is named for its time, as in Pinot. No two of a table share one, so times also give their order.
      const firstMs = Math.max(Date.now(), (segments.at(-1)?.createdMs ?? 0) + 1);
      return written.map(({ columns, ...file }, index) => {
        const createdMs = firstMs + index;
        const ranges = storedRanges(config, columns, file.rowCount);
        const segment: SegmentSummary = { name: `${name}_${createdMs}`, ...file, createdMs, ranges };
        this.putDocument(Kind.segments(name), file.fileName, segment);
        this.store.saveSummaries(file.fileName, columns);
        return segment.name;
      });
    });
  }

  /** Deletes those of `names` that exist, or with no names every segment. */
  deleteSegments(name: string, names?: readonly string[]): void {
    this.transaction(() => {
      const { config, segments } = this.table(name);
      const named = new Set(names);
      const { dropped = [], kept = [] } = Object.groupBy(segments, (segment) =>
        !names || named.has(segment.name) ? "dropped" : "kept",
      );
      if (dropped.length === 0) return;
      const summaries = kept.reduce<ColumnSummary[]>(
        (merged, { fileName }) => mergeSummaries(merged, this.store.summariesOf(fileName)),
        [],
      );
      this.saveTable(config, summaries);
      this.unlist(name, dropped);
    });
  }

  /** Swaps segments for others that hold the same rows. Its cost does not grow with the table, as deleting's does. */
  swapSegments(name: string, dropped: readonly SegmentSummary[], written: readonly WrittenSegment[]): void {
    this.transaction(() => {
      this.addSegments(name, written);
      const { config, summaries } = this.table(name);
      const copies = dropped.flatMap(({ fileName }) => this.store.summariesOf(fileName));
      this.saveTable(config, withoutCopies(summaries, copies));
      this.unlist(name, dropped);
    });
  }

  private unlist(name: string, segments: readonly SegmentSummary[]): void {
    for (const { fileName } of segments) {
      this.putDocument(Kind.segments(name), fileName, undefined);
      this.putDocument(Kind.placements(name), fileName, undefined);
      this.store.deleteSummaries(fileName);
    }
  }

  private saveTable(config: TableConfig, summaries: readonly ColumnSummary[]): void {
    this.putDocument(Kind.table, config.name, { config: config.json, summaries } satisfies TableDocument);
  }

  /** A change to a schema or config, after which what rests on them must still hold. */
  private redefine<Result>(name: string, change: () => Result): Result {
    return this.transaction(() => {
      const rawName = withoutTypeSuffix(name);
      const rules = this.tablesNamed(rawName).map((table) => [table, this.partitionRule(table)] as const);
      const result = change();
      checkLogicalTables(this);
      checkHybrid(this, rawName);
      for (const [table, before] of rules) {
        if (!before || !this.hasTable(table) || isDeepStrictEqual(before, this.partitionRule(table))) continue;
        for (const segment of this.segments(table)) {
          this.putDocument(Kind.segments(table), segment.fileName, { ...segment, partition: undefined });
        }
      }
      return result;
    });
  }

  /** All that decides the partition of a row. */
  private partitionRule(name: string): object | undefined {
    if (!this.hasTable(name)) return undefined;
    const { schema, config } = this.table(name);
    const { partitioning } = config.layout;
    return partitioning && { partitioning, field: schema.fields.find((field) => field.name === partitioning.column) };
  }

  private schemaFor(config: TableConfig): Schema {
    const name = withoutTypeSuffix(config.name);
    if (!this.hasSchema(name)) {
      throw new SoleraError("badInput", `The table ${name} has no schema. Add one of that name first.`);
    }
    const schema = this.readSchema(name);
    checkAgainstSchema(config, schema);
    return schema;
  }

  private fileNames(): string[] {
    return this.tablesWith(Kind.segments).flatMap((table) => [...this.documents(Kind.segments(table)).keys()]);
  }

  /** Shows a committed change to new queries, and removes the files that it dropped once the old queries have ended. */
  private publish(dropped: readonly string[]): void {
    Promise.all(this.subscribers.map(async (publish) => publish(this.snapshot())))
      .then(() => this.files.removeSegments(dropped))
      // The change stands either way, and the next start sweeps the files.
      .catch(() => {});
  }
}

/** The files of the segments that `entries`, which `catalog` has applied, deleted. */
function droppedFiles(catalog: Catalog, entries: readonly Entry[]): string[] {
  const isDropped = ({ kind, name }: Entry) => tableOf(kind, Kind.segments) && !catalog.document(kind, name);
  return entries.filter(isDropped).map(({ name }) => name);
}

function changedDuringLoad(table: string): SoleraError {
  return new SoleraError("conflict", `The schema or config of ${table} changed during the load. Load the file again.`);
}

function checkSchemaChange(table: Table, schema: Schema, force: boolean): void {
  checkAgainstSchema(table.config, schema);
  const types = new Map(schema.fields.map(({ name, type }) => [name, type]));
  const changed = table.schema.fields.find(({ name, type }) => !sameType(type, types.get(name) ?? { name: "NULL" }));
  if (changed && !force) {
    throw new SoleraError(
      "badInput",
      `Backward incompatible schema ${schema.name}: it removes or retypes ${changed.name}, which takes force=true.`,
    );
  }
  const misread = misreadColumn(table.summaries, schema.fields);
  if (misread) {
    throw new SoleraError(
      "badInput",
      `The segments of ${schema.name} hold ${misread.name} as ${misread.type}. Delete them before changing its type.`,
    );
  }
}
