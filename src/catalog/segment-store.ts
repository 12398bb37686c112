// The durable copy of a cluster's segments, from which servers fetch theirs: a folder, or S3.
import { randomUUID } from "node:crypto";
import { createReadStream, mkdirSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { crc32 } from "node:zlib";
import { SoleraError } from "../errors/errors.ts";
import type { Placement } from "./members.ts";

export type Chunks = AsyncIterable<Uint8Array>;

export interface SegmentStore {
  /** The same for every controller of a cluster. */
  readonly location: string;
  /** Resolves once the file at `path` is durable under `fileName`. */
  put(fileName: string, path: string): Promise<void>;
  read(fileName: string, signal: AbortSignal): Chunks;
  remove(fileName: string): Promise<void>;
}

const CHUNK_BYTES = 2 ** 20;

/** `location` is a folder or `s3://bucket/prefix`. An empty `s3Endpoint` is Amazon's. */
export async function openSegmentStore(location: string, s3Endpoint: string): Promise<SegmentStore> {
  if (location.startsWith("s3://")) return (await import("./s3-store.ts")).S3Store.open(location, s3Endpoint);
  if (location.includes("://")) throw new SoleraError("badInput", "The store must be a folder or s3://bucket/prefix.");
  return new FolderStore(location);
}

export class FolderStore implements SegmentStore {
  readonly location: string;

  constructor(folder: string) {
    this.location = resolve(folder);
    mkdirSync(this.location, { recursive: true, mode: 0o700 });
  }

  async put(fileName: string, path: string): Promise<void> {
    const target = join(this.location, fileName);
    if (target !== path) await writeWhole(target, chunksOf(path));
    await using folder = await open(this.location);
    await folder.sync();
  }

  read(fileName: string, signal: AbortSignal): Chunks {
    return chunksOf(join(this.location, fileName), signal);
  }

  remove(fileName: string): Promise<void> {
    return rm(join(this.location, fileName), { force: true });
  }
}

/** The file appears whole and on disk, or not at all. */
export async function writeWhole(path: string, chunks: Chunks): Promise<void> {
  const partial = `${path}.${randomUUID()}.temporary`;
  try {
    await using file = await open(partial, "wx", 0o600);
    // Given an iterable, Bun's writeFile buffers the last few KiB and does not report a failure to write them.
    for await (const chunk of chunks) {
      for (let offset = 0; offset < chunk.length; ) offset += (await file.write(chunk, offset)).bytesWritten;
    }
    await file.sync();
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Passes on a file from the store, and fails at its end unless it is the one that was placed. */
export async function* checked(chunks: Chunks, fileName: string, placement: Placement | undefined): Chunks {
  let byteLength = 0;
  let checksum = 0;
  for await (const chunk of chunks) {
    byteLength += chunk.length;
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (!placement) throw new SoleraError("conflict", `The segment file ${fileName} has been dropped.`);
  if (byteLength !== placement.byteLength || checksum !== (placement.checksum ?? checksum)) {
    throw new SoleraError("damagedSegment", `The store's copy of ${fileName} fails its checksum. Restore that file.`);
  }
}

export async function checksumOf(path: string): Promise<number> {
  let checksum = 0;
  for await (const chunk of chunksOf(path)) checksum = crc32(chunk, checksum);
  return checksum;
}

/** A stream opens its file at once, so it is made only when there is a reader to close it and hear of its errors. */
async function* chunksOf(path: string, signal?: AbortSignal): Chunks {
  yield* createReadStream(path, { highWaterMark: CHUNK_BYTES, signal });
}
