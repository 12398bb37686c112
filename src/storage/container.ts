// The file around a segment's columns: a header, checksummed regions, a JSON footer and a trailer that finds it.
import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { SoleraError } from "../errors/errors.ts";
import { type Encoding, FORMAT_VERSION } from "./format.ts";

const MAGIC = Buffer.from("SOLERASG");
/** The magic, a u32 version and a u32 zero. */
const HEADER_BYTES = 16;
/** The footer's u32 length and u32 checksum, then the magic. */
const TRAILER_BYTES = 16;
const ALIGNMENT = 16;
const FILE_BYTES_MAX = 2 ** 32 - 1;
const WRITE_BYTES = 2 ** 20;

export type Region = Readonly<{ offset: number; byteLength: number; checksum: number }>;
export type ColumnLayout = Readonly<{
  name: string;
  encoding: Encoding;
  directory: Region;
  dictionary?: Region;
  /** The directories of an `OrderIndex`. */
  order?: Readonly<{ count: number; keys: Region; rows?: Region }>;
  bloom?: Region;
}>;
export type Footer = Readonly<{
  rowCount: number;
  arrangement?: string;
  columns: readonly ColumnLayout[];
}>;

export function aligned(byteLength: number): number {
  return Math.ceil(byteLength / ALIGNMENT) * ALIGNMENT;
}

export class ContainerWriter {
  byteLength = 0;
  private readonly descriptor: number;
  private pending = Buffer.alloc(WRITE_BYTES);
  private pendingBytes = 0;

  constructor(path: string) {
    this.descriptor = openSync(path, "wx");
    this.add(HEADER_BYTES, (header) => {
      header.set(MAGIC);
      header.writeUInt32LE(FORMAT_VERSION, MAGIC.length);
    });
  }

  /** Adds a region, which `fill` is given zeroed and aligned. */
  add(byteLength: number, fill: (target: Buffer) => void): Region {
    const paddedBytes = aligned(byteLength);
    if (this.byteLength + paddedBytes > FILE_BYTES_MAX) {
      throw new SoleraError("resourceLimit", "A segment cannot hold more than 4 GiB.");
    }
    if (this.pendingBytes + paddedBytes > this.pending.length) this.flush();
    if (paddedBytes > this.pending.length) this.pending = Buffer.alloc(paddedBytes);
    const target = this.pending.subarray(this.pendingBytes, this.pendingBytes + byteLength);
    fill(target);
    const region = { offset: this.byteLength, byteLength, checksum: crc32(target) };
    this.pendingBytes += paddedBytes;
    this.byteLength += paddedBytes;
    return region;
  }

  /** Ends the file, and returns once it is on disk. Gives its seal. */
  finish(footer: Footer): string {
    const text = Buffer.from(JSON.stringify(footer));
    const { byteLength, checksum } = this.add(text.length, (target) => target.set(text));
    this.add(TRAILER_BYTES, (trailer) => {
      trailer.writeUInt32LE(byteLength, 0);
      trailer.writeUInt32LE(checksum, 4);
      trailer.set(MAGIC, 8);
    });
    this.flush();
    fsyncSync(this.descriptor);
    return sealFrom(checksum);
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }

  private flush(): void {
    writeFileSync(this.descriptor, this.pending.subarray(0, this.pendingBytes));
    this.pending.fill(0, 0, this.pendingBytes);
    this.pendingBytes = 0;
  }
}

/**
 * The footer's checksum, which covers all the others. A segment's file is named `STEM.SEAL.segment`, so the catalog,
 * in listing the name, vouches for the content.
 */
export function sealOf(file: Buffer): string {
  return sealFrom(file.readUInt32LE(file.length - TRAILER_BYTES + 4));
}

function sealFrom(checksum: number): string {
  return checksum.toString(16).padStart(8, "0");
}

export function readFooter(path: string, file: Buffer): Footer {
  if (file.length < HEADER_BYTES + TRAILER_BYTES || !MAGIC.equals(file.subarray(0, MAGIC.length))) {
    throw damaged(path, "it does not begin as a segment does");
  }
  const version = file.readUInt32LE(MAGIC.length);
  if (version !== FORMAT_VERSION) {
    throw new SoleraError(
      "damagedSegment",
      `The segment ${path} has format version ${version}, and this Solera reads version ${FORMAT_VERSION}. ` +
        "Use the release that wrote it.",
    );
  }
  if (!MAGIC.equals(file.subarray(-MAGIC.length))) throw damaged(path, "its end is missing");
  const trailer = file.length - TRAILER_BYTES;
  const byteLength = file.readUInt32LE(trailer);
  const region = { offset: trailer - aligned(byteLength), byteLength, checksum: file.readUInt32LE(trailer + 4) };
  const text = verified(path, file, region, "its footer").toString();
  try {
    return JSON.parse(text);
  } catch {
    throw damaged(path, "its footer is not JSON");
  }
}

/** The bytes of `region`, if they pass their checksum. `what` names them in the error. */
export function verified(path: string, file: Buffer, region: Region, what: string): Buffer {
  const bytes = bytesOf(file, region);
  if (bytes.length !== region.byteLength || crc32(bytes) !== region.checksum) {
    throw damaged(path, `${what} fails its checksum`);
  }
  return bytes;
}

export function bytesOf(file: Buffer, { offset, byteLength }: Region): Buffer {
  return file.subarray(offset, Math.min(offset + byteLength, file.length - TRAILER_BYTES));
}

export function damaged(path: string, cause: string): SoleraError {
  return new SoleraError(
    "damagedSegment",
    `The segment ${path} is damaged: ${cause}. Restore the file, or delete the segment and load its rows again.`,
  );
}
