// One version of the catalog, in memory. Every node reads from a copy of its own, which changes bring up to date.
import { SoleraError } from "../errors/errors.ts";
import type { ColumnSummary } from "../storage/summary.ts";
import { type JsonObject, parseJson } from "./json.ts";
import { DEFAULT_DATABASE, databaseOf, realtimeName, withoutTypeSuffix } from "./names.ts";
import { readSchema, type Schema } from "./schema.ts";
import type { SegmentSummary, Table } from "./table.ts";
import { readTableConfig } from "./table-config.ts";

/** A document's JSON text. Without a body, it has been deleted. */
export type Entry = Readonly<{ kind: string; name: string; body?: string }>;

/** What leads to `version`: from the reader's own or, if `isWhole`, from nothing. */
export type Changes = Readonly<{ version: number; isWhole: boolean; entries: readonly Entry[] }>;

/** `isOwn` says that this process made the change. */
type Listener = (entries: readonly Entry[], isOwn: boolean) => void;

export type TableDocument = Readonly<{ config: JsonObject; summaries: readonly ColumnSummary[] }>;

/** The kinds of the catalog's own documents. What a table has many of goes under a kind of that table's. */
export const Kind = {
  schema: "schema",
  table: "table",
  logicalTable: "logicalTable",
  cluster: "cluster",
  node: "node",
  tags: "tags",
  segments: (table: string) => `segments/${table}`,
  placements: (table: string) => `placements/${table}`,
  /** How far each partition of its stream has been read. */
  checkpoints: (table: string) => `checkpoints/${table}`,
  /** The idempotency keys of its appended rows. */
  receipts: (table: string) => `receipts/${table}`,
  /** What an operator has set outside its config, such as a pause. */
  controls: (table: string) => `controls/${table}`,
} as const;

const NONE: ReadonlyMap<string, never> = new Map<string, never>();

/** Methods take names as `qualifiedName` gives them. Only a REALTIME table has a type suffix. */
export class CatalogCopy {
  version = 0;
  private readonly kinds = new Map<string, Map<string, unknown>>();
  private readonly readSchemas = new WeakMap<JsonObject, Schema>();
  private readonly readTables = new Map<string, Table>();
  private readonly listeners = new Set<Listener>();

  document<Body>(kind: string, name: string): Body | undefined {
    return this.documents<Body>(kind).get(name);
  }

  documents<Body>(kind: string): ReadonlyMap<string, Body> {
    return (this.kinds.get(kind) ?? NONE) as ReadonlyMap<string, Body>;
  }

  /** The tables that have documents of a kind such as `Kind.placements`, whether or not they exist. */
  tablesWith(kindOf: (table: string) => string): string[] {
    return [...this.kinds.keys()].flatMap((kind) => tableOf(kind, kindOf) ?? []);
  }

  /** Calls `listener` after each change. Returns the way to stop that. */
  onChange(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  apply({ version, isWhole, entries }: Changes): void {
    const all = isWhole ? [...this.deletionOfAll(), ...entries] : entries;
    for (const { kind, name, body } of all) this.hold(kind, name, body === undefined ? undefined : parseJson(body));
    this.announce(version, all, false);
  }

  clusterConfig(): Record<string, string> {
    return this.document<Record<string, string>>(Kind.cluster, "config") ?? {};
  }

  /** Those that hold a table. */
  databases(): string[] {
    return [...new Set([...this.documents(Kind.table).keys()].map(databaseOf))].sort();
  }

  /** The documents of a kind that are named for something in `database`. */
  namesIn(database: string, kind: string): string[] {
    return [...this.documents(kind).keys()].filter((name) => databaseOf(name) === database).sort();
  }

  schemaNames(database = DEFAULT_DATABASE): string[] {
    return this.namesIn(database, Kind.schema);
  }

  hasSchema(name: string): boolean {
    return this.documents(Kind.schema).has(name);
  }

  schema(name: string): JsonObject {
    return found(this.document<JsonObject>(Kind.schema, name), `Schema ${name}`);
  }

  readSchema(name: string): Schema {
    const json = this.schema(name);
    return this.readSchemas.getOrInsertComputed(json, () => readSchema(json));
  }

  tableNames(database = DEFAULT_DATABASE): string[] {
    return this.namesIn(database, Kind.table);
  }

  /** Without suffixes, so a hybrid table has one. */
  rawTableNames(database = DEFAULT_DATABASE): string[] {
    return [...new Set(this.tableNames(database).map(withoutTypeSuffix))];
  }

  /** The tables that use the schema `name`: the OFFLINE one first. */
  tablesNamed(name: string): string[] {
    return [name, realtimeName(name)].filter((table) => this.hasTable(table));
  }

  hasTable(name: string): boolean {
    return this.documents(Kind.table).has(name);
  }

  /** The same object until the table changes. */
  table(name: string): Table {
    return this.readTables.getOrInsertComputed(name, () => this.readTable(name));
  }

  tableConfig(name: string): JsonObject {
    return this.table(name).config.json;
  }

  segments(table: string): readonly SegmentSummary[] {
    return this.table(table).segments;
  }

  protected hold(kind: string, name: string, body: unknown): void {
    const named = this.kinds.get(kind) ?? new Map<string, unknown>();
    if (body === undefined) named.delete(name);
    else named.set(name, body);
    if (named.size > 0) this.kinds.set(kind, named);
    else this.kinds.delete(kind);
    if (kind === Kind.schema) this.readTables.delete(realtimeName(name));
    if (kind === Kind.schema || kind === Kind.table) this.readTables.delete(name);
    else this.readTables.delete(tableOf(kind, Kind.segments) ?? "");
  }

  protected announce(version: number, entries: readonly Entry[], isOwn: boolean): void {
    this.version = version;
    for (const listener of [...this.listeners]) listener(entries, isOwn);
  }

  private readTable(name: string): Table {
    const { config, summaries } = found(this.document<TableDocument>(Kind.table, name), `Table ${name}`);
    const segments = [...this.documents<SegmentSummary>(Kind.segments(name)).values()];
    segments.sort((left, right) => left.createdMs - right.createdMs);
    return { schema: this.readSchema(withoutTypeSuffix(name)), config: readTableConfig(config), segments, summaries };
  }

  private deletionOfAll(): Entry[] {
    return [...this.kinds].flatMap(([kind, named]) => Array.from(named.keys(), (name) => ({ kind, name })));
  }
}

/** The table in a kind such as `Kind.segments(table)`, if `kind` is of that sort. */
export function tableOf(kind: string, kindOf: (table: string) => string): string | undefined {
  const prefix = kindOf("");
  return kind.startsWith(prefix) ? kind.slice(prefix.length) : undefined;
}

function found<Item>(item: Item | undefined, description: string): Item {
  if (item === undefined) throw new SoleraError("notFound", `${description} not found.`);
  return item;
}
