// The indexes that a table config asks for, in any of the places where Pinot lets it.
import type { Indexes, IndexKind } from "../storage/format.ts";
import type { Properties } from "./properties.ts";

const LISTS = {
  sorted: "sortedColumn",
  inverted: "invertedIndexColumns",
  range: "rangeIndexColumns",
  bloom: "bloomFilterColumns",
} as const satisfies Record<IndexKind, string>;

const KINDS = Object.keys(LISTS) as IndexKind[];

/** `section` is the config's `tableIndexConfig`. */
export function readIndexes(config: Properties, section: Properties): Indexes {
  const asked = KINDS.flatMap((kind) => (section.texts(LISTS[kind]) ?? []).map((column) => ({ column, kind })));
  const bloomFilters = section.object("bloomFilterConfigs");
  for (const column of Object.keys(bloomFilters.json)) {
    bloomFilters.object(column);
    asked.push({ column, kind: "bloom" });
  }
  for (const field of config.objects("fieldConfigList")) {
    const column = field.requiredText("name");
    asked.push(...kindsOf(field).map((kind) => ({ column, kind })));
  }
  if (new Set(asked.filter(({ kind }) => kind === "sorted").map(({ column }) => column)).size > 1) {
    throw config.invalid("only one column can be sorted");
  }
  const byColumn = Map.groupBy(asked, ({ column }) => column);
  const inOrder = (column: string) => KINDS.filter((kind) => byColumn.get(column)?.some((one) => one.kind === kind));
  return new Map([...byColumn.keys()].sort().map((column) => [column, inOrder(column)]));
}

function kindsOf(field: Properties): IndexKind[] {
  const indexes = field.object("indexes");
  const types = [field.json.indexType ?? [], field.json.indexTypes ?? []].flat().map((type) => `${type}`.toLowerCase());
  // A list with another kind in it stays among the unrecognized properties.
  if (types.every((type) => Object.hasOwn(LISTS, type)))
    for (const key of ["indexType", "indexTypes"]) field.value(key);
  return KINDS.filter((kind) => {
    if (!indexes.value(kind)) return types.includes(kind);
    const index = indexes.object(kind);
    return !index.boolean("disabled") && index.boolean("enabled") !== false;
  });
}
