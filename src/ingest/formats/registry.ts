// The readers, each imported when a file first needs it.
import type { Format, FormatName } from "./format.ts";

export const formats: Readonly<Record<FormatName, () => Promise<Format>>> = {
  csv: () => import("../csv/csv.ts"),
  json: () => import("./json.ts"),
  avro: () => import("./avro.ts"),
  parquet: () => import("./parquet.ts"),
  arrow: () => import("./arrow.ts"),
};
