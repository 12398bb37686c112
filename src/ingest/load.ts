// Loads a file into a table, all or nothing.
import type { Catalog, JsonObject } from "../catalog/catalog.ts";

export type SourceFile = Readonly<{
  path: string;
  /** What messages call the file; its extensions also tell the format. The path's last part by default. */
  name?: string;
  /** Pinot's batch config: `inputFormat` and `recordReader.prop.*`. */
  options?: Readonly<Record<string, string>>;
}>;
export type Progress = Readonly<{ bytesRead: number; bytesTotal: number }>;
export type LoadOptions = Readonly<{ onProgress?: (progress: Progress) => void; signal?: AbortSignal }>;
export type LoadResult = Readonly<{ rowCount: number; skippedRowCount: number; segmentNames: readonly string[] }>;

export declare function loadFile(
  catalog: Catalog,
  table: string,
  file: SourceFile,
  options?: LoadOptions,
): Promise<LoadResult>;
export declare function importFile(
  catalog: Catalog,
  table: string,
  file: SourceFile,
  options?: LoadOptions,
): Promise<LoadResult>;
export declare function inferSchema(
  table: string,
  file: SourceFile,
  options?: LoadOptions,
): Promise<{ schema: JsonObject; options: Record<string, string> }>;
export declare function tableNameOf(path: string): string;
