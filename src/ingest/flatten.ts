// Pinot's `complexTypeConfig`: nested objects become columns, and chosen arrays become rows.
import { isJsonObject, type JsonObject, stringifyJson } from "../catalog/json.ts";
import type { Flattening } from "../catalog/table-config.ts";
import { badRow, type Source } from "./formats/format.ts";
import { BATCH_RECORDS, RecordRows } from "./formats/records.ts";

/** Arrays that are unnested together multiply. */
const ROWS_PER_RECORD_MAX = 1_000_000;

type Entries = readonly (readonly [string, unknown])[];

export function* flatten(source: Source, rows: RecordRows, flattening: Flattening): Iterable<RecordRows> {
  let records: JsonObject[] = [];
  let origins: number[] = [];
  const batch = () => new RecordRows(records, 0, (row) => rows.rowNumber(origins[row]));
  for (const [row, record] of rows.records.entries()) {
    let count = 0;
    for (const entries of unnested(flatEntries(Object.entries(record), flattening), flattening)) {
      if (++count > ROWS_PER_RECORD_MAX) {
        throw badRow(source, rows.rowNumber(row), `it unnests into more than ${ROWS_PER_RECORD_MAX} rows`);
      }
      records.push(Object.fromEntries(entries.map(([name, value]) => finished(name, value, flattening))));
      origins.push(row);
      if (records.length < BATCH_RECORDS) continue;
      yield batch();
      records = [];
      origins = [];
    }
  }
  yield batch();
}

function flatEntries(entries: Entries, flattening: Flattening): Entries {
  return entries.flatMap(([name, value]) => {
    if (!isJsonObject(value)) return [[name, value] as const];
    const members = Object.entries(value).map(([key, item]) => [name + flattening.delimiter + key, item] as const);
    return flatEntries(members, flattening);
  });
}

/** A row for each element. An empty array leaves one row, without the field. */
function* unnested(entries: Entries, flattening: Flattening): Iterable<Entries> {
  const list = entries.find(([name, value]) => Array.isArray(value) && flattening.fieldsToUnnest.includes(name));
  if (!list) return yield entries;
  const [name, elements] = list as [string, unknown[]];
  const others = entries.filter((entry) => entry !== list);
  for (const element of elements.length > 0 ? elements : [null]) {
    yield* unnested([...others, ...flatEntries([[name, element]], flattening)], flattening);
  }
}

function finished(
  name: string,
  value: unknown,
  { collectionsToJson, prefixesToRename }: Flattening,
): [string, unknown] {
  const [prefix, replacement] = prefixesToRename.find(([prefix]) => name.startsWith(prefix)) ?? ["", ""];
  const isNested = (item: unknown) => isJsonObject(item) || Array.isArray(item);
  const asJson =
    Array.isArray(value) &&
    (collectionsToJson === "ALL" || (collectionsToJson === "NON_PRIMITIVE" && value.some(isNested)));
  return [replacement + name.slice(prefix.length), asJson ? stringifyJson(value) : value];
}
