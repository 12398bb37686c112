// The schemas, tables and segments of one data folder.
import type { CatalogSnapshot } from "./snapshot.ts";

export type JsonObject = { [key: string]: unknown };
/** `name` is qualified and has no type suffix. */
export type Accepted = Readonly<{ name: string; unrecognizedProperties: JsonObject }>;
export type SegmentSummary = Readonly<{ name: string; rowCount: number; byteLength: number; createdMs: number }>;

/** Names are those of `qualifiedName`, without a type suffix. Failures are badInput, unsupported, notFound or conflict. */
export declare class Catalog {
  static open(folder: string): Catalog;
  readonly folder: string;
  close(): void;
  snapshot(): CatalogSnapshot;
  subscribe(publish: (snapshot: CatalogSnapshot) => Promise<void>): Promise<void>;
  databases(): string[];
  schemaNames(database?: string): string[];
  schema(name: string): JsonObject;
  checkSchema(json: unknown, database?: string): Accepted;
  putSchema(json: unknown, options?: { database?: string; override?: boolean; force?: boolean }): Accepted;
  deleteSchema(name: string): void;
  tableNames(database?: string): string[];
  hasTable(name: string): boolean;
  tableConfig(name: string): JsonObject;
  checkTable(json: unknown, database?: string): Accepted;
  createTable(json: unknown, database?: string): Accepted;
  updateTable(json: unknown, database?: string): Accepted;
  deleteTable(name: string): void;
  segments(table: string): SegmentSummary[];
  deleteSegments(table: string, names?: readonly string[]): void;
}
