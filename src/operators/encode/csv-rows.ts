// Renders batches of result rows as lines of CSV.
import type { DataType } from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { createTextEncoder, type RowEncoder } from "./text-rows.ts";

/** The quotes of JSON are doubled in a field. */
const GROWTH_MAX = 2;

export function createCsvEncoder(types: readonly DataType[], guardsFormulas: boolean, constants: Scratch): RowEncoder {
  return createTextEncoder(types, constants, GROWTH_MAX, (columns, rowCount, output) =>
    kernels.encode.encodeCsv(columns, types.length, guardsFormulas, rowCount, output),
  );
}
