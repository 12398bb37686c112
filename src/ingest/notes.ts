// What a load tells its user of the columns and digits that it left out.
import type { Schema } from "../catalog/schema.ts";
import type { TableConfig } from "../catalog/table-config.ts";
import { SoleraError } from "../errors/errors.ts";
import { type LoadedPiece, UNUSED_NAMES_MAX } from "./piece-loader.ts";

export function fineTimeNotes({ fields }: Schema, pieces: readonly LoadedPiece[]): string[] {
  return fields.flatMap(({ name }) => {
    const example = pieces.find(({ fineTimes }) => fineTimes.has(name))?.fineTimes.get(name);
    if (!example) return [];
    return `${name} keeps milliseconds, so times such as ${example} lose their last digits. A STRING column would keep them (--schema ${name}=STRING).`;
  });
}

/** A file may lack some of the table's columns, but one that lacks them all is a mistake. */
export function checkColumns(
  fileName: string,
  { schema, config }: Readonly<{ schema: Schema; config: TableConfig }>,
  pieces: readonly LoadedPiece[],
): string[] {
  const computed = new Set(config.ingestion.transforms.map(({ column }) => column));
  const missing = schema.fields
    .map(({ name }) => name)
    .filter((name) => !computed.has(name) && !pieces.some(({ found }) => found.has(name)));
  if (missing.length === schema.fields.length) {
    throw new SoleraError(
      "badInput",
      `${fileName} has none of the columns of ${schema.name} (${missing.slice(0, 5).join(", ")}). ` +
        "Check its header and delimiter, or name its columns with the reader option header.",
    );
  }
  const notes = missing.length > 0 ? [`${fileName} lacks ${missing.join(", ")}, which will be NULL.`] : [];
  const unused = [...new Set(pieces.flatMap((piece) => [...piece.unused]))];
  if (unused.length === 0) return notes;
  const named = unused.slice(0, UNUSED_NAMES_MAX).join(", ") + (unused.length > UNUSED_NAMES_MAX ? " and more" : "");
  return [...notes, `${fileName} has columns that ${schema.name} lacks, which were left out: ${named}.`];
}
