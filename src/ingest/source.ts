// Turns a file as it was given into one that threads can read at any offset: uncompressed, and UTF-8 if it is text.
import { createReadStream, createWriteStream } from "node:fs";
import { open, rm, stat } from "node:fs/promises";
import { basename, extname } from "node:path";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createZstdDecompress } from "node:zlib";
import { SoleraError } from "../errors/errors.ts";
import type { FormatName, Source } from "./formats/format.ts";
import { readOptions } from "./options.ts";
import { runTask } from "./threads.ts";
import { unreadable } from "./unreadable.ts";

export type SourceFile = Readonly<{
  path: string;
  /** What messages call the file; its extension also tells the format. The path's last part by default. */
  name?: string;
  /** Pinot's batch config: `inputFormat` and `recordReader.prop.*`. */
  options?: Readonly<Record<string, string>>;
  /** Those of the table that it is for. */
  columnNames?: readonly string[];
}>;

const FORMATS = new Map<string, FormatName>([
  ...["csv", "tsv", "psv"].map((name) => [name, "csv"] as const),
  ...["json", "jsonl", "ndjson"].map((name) => [name, "json"] as const),
  ...["arrow", "arrows", "feather", "ipc"].map((name) => [name, "arrow"] as const),
  ["avro", "avro"],
  ["parquet", "parquet"],
]);
const SIGNATURES: readonly (readonly [RegExp, FormatName])[] = [
  [/^Obj[^ -~]/, "avro"],
  [/^PAR1[^ -~]/, "parquet"],
  [/^(ARROW1[^ -~]|\xff{4})/, "arrow"],
  [/^(\xef\xbb\xbf)?\s*(\{|\[\s*[{\]])/, "json"],
];
const DECOMPRESSORS = [
  { magic: "\x1f\x8b", create: createGunzip },
  { magic: "\x28\xb5\x2f\xfd", create: createZstdDecompress },
];
const HEAD_BYTES = 256;
/** A compressed file may grow to the larger of these, which no real data comes near. */
const GROWTH_MAX = { bytes: 2 ** 30, ratio: 500 };

/** Any copies that it takes go at paths from `temporaryPath`, and are removed when `work` ends. */
export async function withSource<Result>(
  file: SourceFile,
  temporaryPath: () => string,
  signal: AbortSignal | undefined,
  work: (source: Source) => Promise<Result>,
): Promise<Result> {
  const name = file.name ?? basename(file.path);
  const options = readOptions(file.options ?? {});
  const copies: string[] = [];
  let { path } = file;
  const copy = async (step: Step = new PassThrough(), bytesMax = Number.POSITIVE_INFINITY) => {
    const from = path;
    path = temporaryPath();
    copies.push(path);
    await pipeline(createReadStream(from), step, limited(bytesMax), createWriteStream(path, { mode: 0o600 }), {
      signal,
    });
  };
  const describe = async (): Promise<Source> => {
    const format = formatOf(name, await headOf(path), file.options?.inputFormat);
    return { path, name, format, byteLength: (await stat(path)).size, columnNames: file.columnNames, options };
  };
  const prepare = async (): Promise<Source> => {
    // A pipe can be read only once.
    if (!(await stat(path)).isFile()) await copy();
    const start = await headOf(path);
    const decompressor = DECOMPRESSORS.find(({ magic }) => start.startsWith(magic));
    const bytesMax = Math.max(GROWTH_MAX.bytes, GROWTH_MAX.ratio * (await stat(path)).size);
    if (decompressor) await copy(decompressor.create(), bytesMax);
    const plain = await describe();
    const isText = plain.format === "csv" || plain.format === "json";
    const encoding = options.encoding ?? (isText ? await runTask("encoding", plain) : undefined);
    if (!encoding) return plain;
    await copy(decoding(encoding));
    return { ...(await describe()), guessedEncoding: options.encoding ? undefined : encoding };
  };
  try {
    return await work(await prepare().catch((error) => Promise.reject(unreadable(name, error))));
  } finally {
    await Promise.all(copies.map((path) => rm(path, { force: true })));
  }
}

type Step = NodeJS.ReadWriteStream | ((chunks: AsyncIterable<Uint8Array>) => AsyncIterable<string>);

function decoding(encoding: string): Step {
  const decoder = new TextDecoder(encoding as "utf-8", { fatal: true });
  return async function* (chunks) {
    for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  };
}

function limited(bytesMax: number) {
  return async function* (chunks: AsyncIterable<Uint8Array | string>) {
    let byteLength = 0;
    for await (const chunk of chunks) {
      byteLength += chunk.length;
      if (byteLength > bytesMax)
        throw new Error(`it unpacks to over ${GROWTH_MAX.ratio} times its size. Unpack it first`);
      yield chunk;
    }
  };
}

async function headOf(path: string): Promise<string> {
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
  return buffer.toString("latin1", 0, bytesRead);
}

function formatOf(name: string, head: string, declared: string | undefined): FormatName {
  if (declared) {
    const format = FORMATS.get(declared.toLowerCase());
    if (format) return format;
    throw new SoleraError(
      "unsupported",
      `The inputFormat ${declared} is not supported. Use csv, json, avro, parquet or arrow.`,
    );
  }
  if (head.startsWith("PK\x03\x04")) {
    throw new SoleraError("unsupported", `${name} is a workbook or a zip archive. Save it as CSV, or unpack it.`);
  }
  const extension = extname(name.toLowerCase().replace(/\.(gz|gzip|zst|zstd)$/, "")).slice(1);
  return FORMATS.get(extension) ?? SIGNATURES.find(([signature]) => signature.test(head))?.[1] ?? "csv";
}
