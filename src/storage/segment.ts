// Opens segment files for reading. Each thread maps a file once.
import { bufferOf } from "../columns/codec.ts";
import { mapFile, releaseMapped } from "../platform/mapped-file.ts";
import { damaged, readFooter, sealOf } from "./container.ts";
import type { Segment } from "./format.ts";
import { MappedColumn } from "./mapped-column.ts";
import { isSoundFooter } from "./soundness.ts";
import { keyOfFile } from "./verified-regions.ts";

/** Linux allows a process about 65,000 mappings, which all threads share. */
const OPEN_SEGMENTS_MAX = 2048;

type OpenSegment = Segment & Readonly<{ file: Uint8Array }>;

/** From the least to the most recently used. */
const openSegments = new Map<string, OpenSegment>();

/** `rowCount` is what the catalog has for it. */
export function openSegment(path: string, rowCount?: number): Segment {
  const segment = openSegments.get(path) ?? readSegment(path);
  if (rowCount !== undefined && rowCount !== segment.rowCount) {
    throw damaged(path, `it has ${segment.rowCount} rows, and the catalog lists ${rowCount}`);
  }
  openSegments.delete(path);
  openSegments.set(path, segment);
  if (openSegments.size > OPEN_SEGMENTS_MAX) {
    const [oldest] = openSegments.keys();
    openSegments.delete(oldest);
  }
  return segment;
}

/** Lets go of this thread's other segments, so that the space of deleted files comes back. */
export function forgetSegments(keep: ReadonlySet<string>): void {
  for (const path of openSegments.keys()) {
    if (!keep.has(path)) openSegments.delete(path);
  }
}

/** Takes their pages out of this process's memory. They stay in the system's cache, and stay checked. */
export function releaseSegmentPages(): void {
  for (const segment of openSegments.values()) releaseMapped(segment.file);
}

function readSegment(path: string): OpenSegment {
  let file: Buffer;
  let key: number;
  try {
    key = keyOfFile(path);
    file = bufferOf(mapFile(path));
  } catch (error) {
    throw damaged(path, `it cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  const footer = readFooter(path, file);
  if (!isSoundFooter(footer)) throw damaged(path, "its footer is malformed");
  const { rowCount, arrangement } = footer;
  // A working copy has any name.
  const seal = /\.([0-9a-f]{8})\.segment$/.exec(path)?.[1];
  if (seal && seal !== sealOf(file)) throw damaged(path, "it is not the file that was written under this name");
  const source = { path, file, key, isSealed: seal !== undefined };
  const columns = new Map(footer.columns.map((layout) => [layout.name, new MappedColumn(source, layout, rowCount)]));
  const column: Segment["column"] = (name, shape) => {
    const found = columns.get(name);
    if (!found && shape?.nullable === false) throw damaged(path, `it lacks the column ${name}`);
    return found?.heldTo(shape);
  };
  return { file, rowCount, arrangement, column };
}
