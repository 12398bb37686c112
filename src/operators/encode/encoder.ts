// Chooses how result rows leave the engine.
import type { DataType } from "../../columns/types.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { ResultFormat } from "../../settings/results.ts";
import { createArrowEncoder } from "./arrow-batch.ts";
import { createCsvEncoder } from "./csv-rows.ts";
import { createJsonEncoder } from "./json-rows.ts";
import type { RowEncoder } from "./text-rows.ts";

export type Encoding = Readonly<{ format: ResultFormat; guardsFormulas: boolean }>;

export function createEncoder(encoding: Encoding, types: readonly DataType[], constants: Scratch): RowEncoder {
  switch (encoding.format) {
    case "json":
      return createJsonEncoder(types, constants);
    case "csv":
      return createCsvEncoder(types, encoding.guardsFormulas, constants);
    case "arrow":
      return createArrowEncoder(types);
  }
}
