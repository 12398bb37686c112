// Renders batches of result rows as JSON, with Pinot's form for each cell.
import type { DataType } from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { createTextEncoder, type RowEncoder } from "./text-rows.ts";

/** Writes `,[cell,cell]` for each row. */
export function createJsonEncoder(types: readonly DataType[], constants: Scratch): RowEncoder {
  return createTextEncoder(types, constants, 1, (columns, rowCount, output) =>
    kernels.encode.encodeRows(columns, types.length, rowCount, output),
  );
}
