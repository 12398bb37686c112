// Opens segment files for reading. Each thread maps a file once and checks each part of it at first use.
import { mapFile } from "../platform/mapped-file.ts";
import { type ColumnLayout, damaged, readFooter, verified } from "./container.ts";
import { BlockEntry, type Encoding, type Segment, type StoredColumn } from "./format.ts";

/** Linux allows a process about 65,000 mappings, which all threads share. */
const OPEN_SEGMENTS_MAX = 2048;

/** From the least to the most recently used. */
const openSegments = new Map<string, Segment>();

export function openSegment(path: string): Segment {
  const segment = openSegments.get(path) ?? readSegment(path);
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

function readSegment(path: string): Segment {
  let file: Uint8Array;
  try {
    file = mapFile(path);
  } catch (error) {
    throw damaged(path, `it cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  const footer = readFooter(path, file);
  const columns = new Map(footer.columns.map((layout) => [layout.name, new MappedColumn(path, file, layout)]));
  return { rowCount: footer.rowCount, column: (name) => columns.get(name) };
}

class MappedColumn implements StoredColumn {
  readonly encoding: Encoding;
  private directoryBytes?: Uint8Array;
  private dictionaryBytes?: Uint8Array;
  private readonly blocks: (Uint8Array | undefined)[];

  constructor(
    private readonly path: string,
    private readonly file: Uint8Array,
    private readonly layout: ColumnLayout & Readonly<{ name: string }>,
  ) {
    this.encoding = layout.encoding;
    this.blocks = new Array(layout.directory.byteLength / BlockEntry.size);
  }

  directory(): Uint8Array {
    this.directoryBytes ??= verified(this.path, this.file, this.layout.directory, this.describe("the directory"));
    return this.directoryBytes;
  }

  dictionary(): Uint8Array {
    const region = this.layout.dictionary ?? { offset: 0, byteLength: 0, checksum: 0 };
    this.dictionaryBytes ??= verified(this.path, this.file, region, this.describe("the dictionary"));
    return this.dictionaryBytes;
  }

  block(index: number): Uint8Array {
    return this.blocks[index] ?? this.verifyBlock(index);
  }

  private verifyBlock(index: number): Uint8Array {
    const directory = this.directory();
    const entry = new DataView(directory.buffer, directory.byteOffset + index * BlockEntry.size, BlockEntry.size);
    const region = {
      offset: entry.getUint32(BlockEntry.offset, true),
      byteLength: entry.getUint32(BlockEntry.byteLength, true),
      checksum: entry.getUint32(BlockEntry.checksum, true),
    };
    this.blocks[index] = verified(this.path, this.file, region, this.describe(`block ${index}`));
    return this.blocks[index];
  }

  private describe(part: string): string {
    return `${part} of column ${this.layout.name}`;
  }
}
