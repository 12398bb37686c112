// Opens segment files for reading. Each thread maps a file once and checks each part of it at first use.
import { basename, extname } from "node:path";
import { mapFile, releaseMapped } from "../platform/mapped-file.ts";
import { type ColumnLayout, damaged, type Region, readFooter, verified } from "./container.ts";
import { BlockEntry, type Blocks, type Encoding, type Segment, type StoredColumn } from "./format.ts";

/** Linux allows a process about 65,000 mappings, which all threads share. */
const OPEN_SEGMENTS_MAX = 2048;

type OpenSegment = Segment & Readonly<{ file: Uint8Array }>;

/** From the least to the most recently used. */
const openSegments = new Map<string, OpenSegment>();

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

/** Takes their pages out of this process's memory. They stay in the system's cache, and stay checked. */
export function releaseSegmentPages(): void {
  for (const segment of openSegments.values()) releaseMapped(segment.file);
}

function readSegment(path: string): OpenSegment {
  let file: Uint8Array;
  try {
    file = mapFile(path);
  } catch (error) {
    throw damaged(path, `it cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  const footer = readFooter(path, file);
  // Kernels trust the catalog's bounds, which another segment's values break. A working copy has any name.
  if (footer.fileName && extname(path) === extname(footer.fileName) && basename(path) !== footer.fileName) {
    throw damaged(path, `it is a copy of another segment, ${footer.fileName}`);
  }
  const verify: Verify = (region, part) => verified(path, file, region, part);
  const columns = new Map(footer.columns.map((layout) => [layout.name, new MappedColumn(verify, layout)]));
  return { file, rowCount: footer.rowCount, arrangement: footer.arrangement, column: (name) => columns.get(name) };
}

type Verify = (region: Region, part: string) => Uint8Array;

class MappedBlocks implements Blocks {
  private directoryBytes?: Uint8Array;
  private readonly blocks: (Uint8Array | undefined)[];

  constructor(
    private readonly verify: Verify,
    private readonly directoryRegion: Region,
    private readonly subject: string,
  ) {
    this.blocks = new Array(directoryRegion.byteLength / BlockEntry.size);
  }

  directory(): Uint8Array {
    this.directoryBytes ??= this.read(this.directoryRegion, "the directory");
    return this.directoryBytes;
  }

  block(index: number): Uint8Array {
    return this.blocks[index] ?? this.verifyBlock(index);
  }

  protected read(region: Region, part: string): Uint8Array {
    return this.verify(region, `${part} of ${this.subject}`);
  }

  private verifyBlock(index: number): Uint8Array {
    const directory = this.directory();
    const entry = new DataView(directory.buffer, directory.byteOffset + index * BlockEntry.size, BlockEntry.size);
    const region = {
      offset: entry.getUint32(BlockEntry.offset, true),
      byteLength: entry.getUint32(BlockEntry.byteLength, true),
      checksum: entry.getUint32(BlockEntry.checksum, true),
    };
    this.blocks[index] = this.read(region, `block ${index}`);
    return this.blocks[index];
  }
}

class MappedColumn extends MappedBlocks implements StoredColumn {
  readonly encoding: Encoding;
  readonly indexes: StoredColumn["indexes"];
  private dictionaryBytes?: Uint8Array;
  private bloomBytes?: Uint8Array;

  constructor(
    verify: Verify,
    private readonly layout: ColumnLayout,
  ) {
    const { name, encoding, directory, order, bloom } = layout;
    super(verify, directory, `column ${name}`);
    const indexBlocks = (region: Region) => new MappedBlocks(verify, region, `the index of column ${name}`);
    this.encoding = encoding;
    this.indexes = {
      order: order && {
        count: order.count,
        keys: indexBlocks(order.keys),
        rows: order.rows && indexBlocks(order.rows),
      },
      bloom: bloom && (() => this.bloomAt(bloom)),
    };
  }

  dictionary(): Uint8Array {
    const region = this.layout.dictionary ?? { offset: 0, byteLength: 0, checksum: 0 };
    this.dictionaryBytes ??= this.read(region, "the dictionary");
    return this.dictionaryBytes;
  }

  private bloomAt(region: Region): Uint8Array {
    this.bloomBytes ??= this.read(region, "the Bloom filter");
    return this.bloomBytes;
  }
}
