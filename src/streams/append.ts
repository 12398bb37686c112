// Appends a request's rows to a table: all or none, and only once for an idempotency key.
import type { Catalog } from "../catalog/catalog.ts";
import { Kind } from "../catalog/copy.ts";
import { SoleraError } from "../errors/errors.ts";
import type { LoadOptions, LoadResult, SourceFile } from "../ingest/load.ts";
import type { WrittenSegment } from "../storage/writer.ts";

/** Keys are kept apart from segments, which would gather more of them with each merge. */
type Receipt = Readonly<{ digest: string; atMs: number }>;

const KEY_LIFE_MS = 24 * 3_600_000;

class AlreadyAppended extends SoleraError {}

export async function appendRows(
  catalog: Catalog,
  table: string,
  file: SourceFile,
  { idempotencyKey, signal }: Pick<LoadOptions, "idempotencyKey" | "signal">,
): Promise<LoadResult> {
  const commit = (written: readonly WrittenSegment[], digest: string) => {
    if (idempotencyKey !== undefined) claim(catalog, table, idempotencyKey, digest);
    return catalog.addSegments(table, opened(written));
  };
  try {
    const { loadFile } = await import("../ingest/load.ts");
    return await loadFile(catalog, table, file, { idempotencyKey, signal, commit });
  } catch (error) {
    if (!(error instanceof AlreadyAppended)) throw error;
    return { rowCount: 0, skippedRowCount: 0, segmentNames: [], notes: [], wasLoaded: true };
  }
}

/** Marks new segments as ones that the merger may take at once. */
export function opened(written: readonly WrittenSegment[]): WrittenSegment[] {
  const openedMs = Date.now();
  return written.map((segment) => ({ ...segment, origins: undefined, openedMs }));
}

export function forgetOldKeys(catalog: Catalog, table: string, nowMs: number): void {
  const receipts = catalog.documents<Receipt>(Kind.receipts(table));
  const isOld = ({ atMs }: Receipt) => atMs < nowMs - KEY_LIFE_MS;
  // They are held roughly in the order of their times, so the first tells whether it is worth looking.
  const [first] = receipts.values();
  if (!first || !isOld(first)) return;
  catalog.transaction(() => {
    for (const [key, receipt] of [...receipts]) {
      if (isOld(receipt)) catalog.putDocument(Kind.receipts(table), key, undefined);
    }
  });
}

function claim(catalog: Catalog, table: string, key: string, digest: string): void {
  const earlier = catalog.document<Receipt>(Kind.receipts(table), key);
  if (earlier?.digest === digest) throw new AlreadyAppended("conflict", "The rows are already in the table.");
  if (earlier) throw new SoleraError("conflict", `The idempotency key ${key} was used for other rows.`);
  catalog.putDocument(Kind.receipts(table), key, { digest, atMs: Date.now() } satisfies Receipt);
}
