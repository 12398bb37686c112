// The schemas, tables and segments of one data folder. Each change is one transaction, and then a new snapshot.
import { sameType } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { type ColumnSummary, mergeSummaries } from "../storage/summary.ts";
import type { WrittenSegment } from "../storage/writer.ts";
import { DataFolder } from "./folder.ts";
import type { JsonObject } from "./json.ts";
import { DEFAULT_DATABASE, databaseOf } from "./names.ts";
import { readSchema, type Schema } from "./schema.ts";
import type { CatalogSnapshot, TableSnapshot } from "./snapshot.ts";
import { Store } from "./store.ts";
import { misreadColumn, type SegmentSummary, snapshotOf, type Table } from "./table.ts";
import { checkAgainstSchema, readTableConfig, type TableConfig } from "./table-config.ts";

export type { JsonObject, SegmentSummary };

/** `name` is qualified and has no type suffix. `json` is the document as replies show it. */
export type Accepted = Readonly<{ name: string; json: JsonObject; unrecognizedProperties: JsonObject }>;

/** Resolves once no query reads an older snapshot. */
type Publish = (snapshot: CatalogSnapshot) => Promise<void>;

/** Methods take names as `qualifiedName` gives them, without a type suffix. */
export class Catalog {
  private readonly schemas = new Map<string, Schema>();
  private readonly tables = new Map<string, Table>();
  private readonly snapshots = new Map<string, TableSnapshot>();
  private current: CatalogSnapshot = { tables: new Map() };
  private readonly subscribers: Publish[] = [];

  private constructor(
    readonly files: DataFolder,
    private readonly store: Store,
  ) {}

  /** Makes the folder if need be, and holds it against other processes. Reads no segment. */
  static open(folder: string): Catalog {
    const files = new DataFolder(folder);
    const catalog = new Catalog(files, Store.open(files.path));
    catalog.restore();
    return catalog;
  }

  get folder(): string {
    return this.files.path;
  }

  close(): void {
    this.store.close();
  }

  /** A new path for an upload. The caller removes the file; after a crash, the next start does. */
  temporaryPath(): string {
    return this.files.temporaryPath();
  }

  snapshot(): CatalogSnapshot {
    return this.current;
  }

  /** Calls `publish` now and after each change. */
  subscribe(publish: Publish): Promise<void> {
    this.subscribers.push(publish);
    return publish(this.current);
  }

  clusterConfig(): Record<string, string> {
    return this.store.clusterConfig();
  }

  /** Replaces all of it. */
  setClusterConfig(entries: Readonly<Record<string, string>>): void {
    this.store.saveClusterConfig(entries);
  }

  /** Those that hold a table. */
  databases(): string[] {
    return [...new Set([...this.tables.keys()].map(databaseOf))].sort();
  }

  schemaNames(database = DEFAULT_DATABASE): string[] {
    return namesIn(database, this.schemas);
  }

  hasSchema(name: string): boolean {
    return this.schemas.has(name);
  }

  schema(name: string): JsonObject {
    return found(this.schemas.get(name), `Schema ${name}`).json;
  }

  checkSchema(json: unknown, database?: string): Accepted {
    return readSchema(json, database);
  }

  /** Without `force`, the schema of a table can only gain columns. */
  putSchema(json: unknown, options: { database?: string; override?: boolean; force?: boolean } = {}): Accepted {
    const schema = readSchema(json, options.database);
    if (options.override === false && this.schemas.has(schema.name)) {
      throw new SoleraError("conflict", `Schema ${schema.name} already exists.`);
    }
    const table = this.tables.get(schema.name);
    if (table) checkSchemaChange(table, schema, options.force ?? false);
    this.store.saveSchema(schema);
    this.schemas.set(schema.name, schema);
    if (table) this.publish(schema.name, { ...table, schema });
    return schema;
  }

  deleteSchema(name: string): void {
    this.schema(name);
    if (this.tables.has(name)) {
      throw new SoleraError("conflict", `Cannot delete schema ${name}, as the table ${name}_OFFLINE uses it.`);
    }
    this.store.deleteSchema(name);
    this.schemas.delete(name);
  }

  tableNames(database = DEFAULT_DATABASE): string[] {
    return namesIn(database, this.tables);
  }

  hasTable(name: string): boolean {
    return this.tables.has(name);
  }

  table(name: string): Table {
    return found(this.tables.get(name), `Table ${name}`);
  }

  tableConfig(name: string): JsonObject {
    return this.table(name).config.json;
  }

  checkTable(json: unknown, database?: string): Accepted {
    const config = readTableConfig(json, database);
    this.schemaFor(config);
    return config;
  }

  createTable(json: unknown, database?: string): Accepted {
    const config = readTableConfig(json, database);
    this.createFilledTable(this.schemaFor(config), config, []);
    return config;
  }

  /** Makes the schema, the table and its first segments in one step. Returns the segments' names. */
  createFilledTable(schema: Schema, config: TableConfig, written: readonly WrittenSegment[]): string[] {
    this.checkAbsent(config.name);
    checkAgainstSchema(config, schema);
    return this.append({ schema, config, segments: [], summaries: [] }, written);
  }

  checkAbsent(table: string): void {
    if (this.tables.has(table)) throw new SoleraError("conflict", `Table ${table}_OFFLINE already exists.`);
  }

  updateTable(json: unknown, database?: string): Accepted {
    const config = readTableConfig(json, database);
    const table = { ...this.table(config.name), config };
    checkAgainstSchema(config, table.schema);
    this.store.saveTable(table);
    this.publish(config.name, table);
    return config;
  }

  /** Its schema stays, as in Pinot. */
  deleteTable(name: string): void {
    const { segments } = this.table(name);
    this.store.deleteTable(name);
    this.publish(name, undefined, segments);
  }

  segments(table: string): readonly SegmentSummary[] {
    return this.table(table).segments;
  }

  /** Adds all of the files or none. Returns the segments' names. */
  addSegments(name: string, written: readonly WrittenSegment[]): string[] {
    const table = this.table(name);
    if (written.some(({ columns }) => misreadColumn(columns, table.schema.fields))) {
      throw new SoleraError("conflict", `The schema of ${name} changed during the load. Load the file again.`);
    }
    return this.append(table, written);
  }

  /** Deletes those of `names` that exist, or with no names every segment. */
  deleteSegments(name: string, names?: readonly string[]): void {
    const before = this.table(name);
    const named = new Set(names);
    const { dropped = [], kept = [] } = Object.groupBy(before.segments, (segment) =>
      !names || named.has(segment.name) ? "dropped" : "kept",
    );
    const summaries = kept.reduce<ColumnSummary[]>(
      (merged, segment) => mergeSummaries(merged, this.store.summariesOf(segment)),
      [],
    );
    const table = { ...before, segments: kept, summaries };
    this.store.transaction(() => {
      for (const segment of dropped) this.store.deleteSegment(segment);
      this.store.saveTable(table);
    });
    this.publish(name, table, dropped);
  }

  private append(before: Table, written: readonly WrittenSegment[]): string[] {
    const { name } = before.config;
    // A segment is named for its time, as in Pinot. No two of a table share one, so times also give their order.
    const firstMs = Math.max(Date.now(), (before.segments.at(-1)?.createdMs ?? 0) + 1);
    const added = written.map(({ fileName, rowCount, byteLength }, index) => {
      const createdMs = firstMs + index;
      return { name: `${name}_${createdMs}`, fileName, rowCount, byteLength, createdMs };
    });
    const summaries = written.reduce((merged, { columns }) => mergeSummaries(merged, columns), before.summaries);
    const table = { ...before, segments: [...before.segments, ...added], summaries };
    if (written.length > 0) this.files.syncSegments();
    this.store.transaction(() => {
      this.store.saveSchema(table.schema);
      this.store.saveTable(table);
      for (const [index, segment] of added.entries()) this.store.addSegment(name, segment, written[index].columns);
    });
    this.schemas.set(name, table.schema);
    this.publish(name, table);
    return added.map((segment) => segment.name);
  }

  private schemaFor(config: TableConfig): Schema {
    const schema = this.schemas.get(config.name);
    if (!schema)
      throw new SoleraError("badInput", `The table ${config.name} has no schema. Add one of that name first.`);
    checkAgainstSchema(config, schema);
    return schema;
  }

  private restore(): void {
    for (const schema of this.store.schemas()) this.schemas.set(schema.name, schema);
    for (const table of this.store.tables(this.schemas)) this.hold(table.config.name, table);
    this.current = { tables: new Map(this.snapshots) };
    const listed = [...this.tables.values()].flatMap(({ segments }) => segments.map(({ fileName }) => fileName));
    this.files.sweep(new Set(listed));
  }

  private hold(name: string, table: Table | undefined): void {
    if (table) {
      this.tables.set(name, table);
      this.snapshots.set(name, snapshotOf(table, this.files.segments));
    } else {
      this.tables.delete(name);
      this.snapshots.delete(name);
    }
  }

  /** Shows a committed change to new queries, and removes the `dropped` files once the old queries have ended. */
  private publish(name: string, table: Table | undefined, dropped: readonly SegmentSummary[] = []): void {
    this.hold(name, table);
    this.current = { tables: new Map(this.snapshots) };
    Promise.all(this.subscribers.map(async (publish) => publish(this.current)))
      .then(() => this.files.removeSegments(dropped.map(({ fileName }) => fileName)))
      // The change stands either way, and the next start sweeps the files.
      .catch(() => {});
  }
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

function namesIn(database: string, named: ReadonlyMap<string, unknown>): string[] {
  return [...named.keys()].filter((name) => databaseOf(name) === database).sort();
}

function found<Item>(item: Item | undefined, description: string): Item {
  if (item === undefined) throw new SoleraError("notFound", `${description} not found.`);
  return item;
}
