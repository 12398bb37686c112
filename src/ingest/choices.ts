// A user's short spellings of reader options and column types.
import { readSchema } from "../catalog/schema.ts";
import type { DataType } from "../columns/types.ts";

type Pairs = readonly (readonly string[])[];

/** Pinot's batch config, from options such as `delimiter`. */
export function batchConfigOf(options: Pairs): Record<string, string> {
  const batchKey = (key: string) => (key === "inputFormat" ? key : `recordReader.prop.${key}`);
  return Object.fromEntries(options.map(([key, value]) => [batchKey(key), value]));
}

/** From pairs such as `zip`, `STRING` and `tags`, `STRING_ARRAY`. */
export function columnTypesOf(pairs: Pairs): Map<string, DataType> {
  const dimensionFieldSpecs = pairs.map(([name, type = ""]) => {
    return { name, dataType: type.replace(/_ARRAY$/i, ""), singleValueField: !/_ARRAY$/i.test(type) };
  });
  const fields = pairs.length > 0 ? readSchema({ schemaName: "given", dimensionFieldSpecs }).fields : [];
  return new Map(fields.map(({ name, type }) => [name, type]));
}
