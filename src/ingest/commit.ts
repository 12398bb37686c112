// Lists a load's segments in the catalog: once only, or in place of earlier ones, as the load asks.
import type { Catalog, SegmentSummary } from "../catalog/catalog.ts";
import type { TableConfig } from "../catalog/table-config.ts";
import { SoleraError } from "../errors/errors.ts";
import type { Origin, WrittenSegment } from "../storage/writer.ts";

/** `append` adds the rows, `once` does unless the same file is in the table, and `replace` drops all other rows. */
export const LOAD_MODES = ["append", "once", "replace"] as const;

export type Intent = Readonly<{
  /** `append` by default. */
  mode?: (typeof LOAD_MODES)[number];
  /** A second load with the same key does nothing. */
  idempotencyKey?: string;
  /** Names the segments, and replaces those of an earlier load of that name. */
  segmentName?: string;
}>;

/** The load has been done before, and left these segments. */
export class AlreadyLoaded extends SoleraError {
  constructor(readonly segments: readonly SegmentSummary[]) {
    super("conflict", "The file is already in the table.");
  }
}

export function checkIntent({ idempotencyKey = "", segmentName }: Intent): void {
  if (idempotencyKey.length > 255) throw new SoleraError("badInput", "An idempotency key has at most 255 characters.");
  if (segmentName !== undefined && !/^\w[\w.-]{0,199}$/.test(segmentName)) {
    throw new SoleraError("badInput", "A segment's name has 1 to 200 letters, digits, _, . and -.");
  }
}

export function checkIsNew(catalog: Catalog, table: string, { mode, idempotencyKey }: Intent, digest: string): void {
  const withKey = (origin: Origin) => idempotencyKey !== undefined && origin.idempotencyKey === idempotencyKey;
  if (segmentsFrom(catalog, table, (origin) => withKey(origin) && origin.digest !== digest).length > 0) {
    throw new SoleraError("conflict", `The idempotency key ${idempotencyKey} was used for another file.`);
  }
  const earlier = segmentsFrom(
    catalog,
    table,
    (origin) => withKey(origin) || (mode === "once" && origin.digest === digest),
  );
  if (earlier.length > 0) throw new AlreadyLoaded(earlier);
}

/** Marks the segments with where they came from. */
export function stamped(written: readonly WrittenSegment[], intent: Intent, digest: string): WrittenSegment[] {
  const { idempotencyKey, segmentName } = intent;
  return written.map((segment, index) => ({
    ...segment,
    origins: [{ digest, idempotencyKey, segmentName }],
    // No name that a load may ask for has a ~.
    ...(segmentName && { name: index === 0 ? segmentName : `${segmentName}~${index}` }),
  }));
}

/** Call within a transaction, so that of two loads that race only one is new. Returns the segments' names. */
export function listSegments(
  catalog: Catalog,
  table: string,
  written: readonly WrittenSegment[],
  intent: Intent,
  digest: string,
): string[] {
  checkIsNew(catalog, table, intent, digest);
  const { mode, segmentName } = intent;
  if (mode === "replace") catalog.deleteSegments(table);
  if (segmentName) {
    const namesakes = segmentsFrom(catalog, table, (origin) => origin.segmentName === segmentName);
    catalog.deleteSegments(table, [segmentName, ...namesakes.map(({ name }) => name)]);
  }
  return catalog.addSegments(table, written);
}

/** Runs `write`, whose files begin with `prefix`, then `change` as one transaction. A failure removes the files. */
export async function writeAndCommit<Result>(
  catalog: Catalog,
  config: TableConfig,
  write: (prefix: string) => Promise<readonly WrittenSegment[]>,
  change: (written: readonly WrittenSegment[]) => Result,
  prefix: string = crypto.randomUUID(),
): Promise<Result> {
  let isCommitting = false;
  try {
    const written = await write(prefix);
    isCommitting = true;
    return await catalog.commitSegments(config, written, () => change(written));
  } catch (error) {
    // After a fault of the disk, the transaction may stand. The next start knows, and sweeps the files if it does not.
    if (!isCommitting || error instanceof SoleraError) catalog.files.removeSegmentsOf(prefix);
    throw error;
  }
}

function segmentsFrom(catalog: Catalog, table: string, isWanted: (origin: Origin) => boolean): SegmentSummary[] {
  return catalog.segments(table).filter(({ origins = [] }) => origins.some(isWanted));
}
