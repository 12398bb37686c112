// What happens to records before their columns are read: Pinot's enrichers, and flattening between them.
import type { Enrichment } from "../catalog/table-config.ts";
import { flatten } from "./flatten.ts";
import { badRow, type Reject, type Rows, type Source } from "./formats/format.ts";
import { asRecords, RecordRows } from "./formats/records.ts";
import type { Target } from "./target.ts";

export type Reshape = (rows: Rows) => Iterable<Rows>;

export async function reshaperOf(source: Source, target: Target, reject: Reject): Promise<Reshape> {
  const { flattening, enrichments } = target.ingestion;
  if (!flattening && enrichments.length === 0) return (rows) => [rows];
  const transforms = enrichments.length > 0 ? new (await import("./transforms.ts")).Transforms(target) : undefined;

  const enriched = (rows: RecordRows, { column, expression }: Enrichment): RecordRows => {
    const { values = [], failures } = transforms?.generate(rows, expression) ?? {};
    for (const [row, { problem }] of failures ?? []) reject(badRow(source, rows.rowNumber(row), problem, column));
    const kept = [...rows.records.keys()].filter((row) => !failures?.has(row));
    const records = kept.map((row) => ({ ...rows.records[row], [column]: values[row] }));
    return new RecordRows(records, 0, (row) => rows.rowNumber(kept[row]));
  };
  const { before = [], after = [] } = Object.groupBy(enrichments, ({ isEarly }) => (isEarly ? "before" : "after"));
  return function* (rows) {
    const early = before.reduce(enriched, asRecords(rows));
    for (const flat of flattening ? flatten(source, early, flattening) : [early]) yield after.reduce(enriched, flat);
  };
}
