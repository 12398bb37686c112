// Streams an uploaded file to disk: the one file of a multipart form, or else the body itself.
import { createWriteStream } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Busboy } from "@fastify/busboy";
import type { HonoRequest } from "hono";
import { SoleraError } from "../errors/errors.ts";
import { TooLarge } from "../pinot/http.ts";
import { startupSettings } from "../settings/node.ts";
import { isMultipart } from "./request.ts";

type Chunks = AsyncIterable<Uint8Array>;

/** Returns the name that the client gave the file, which is only ever shown and never opened. */
export async function saveUpload(request: HonoRequest, path: string, bytesMax: number): Promise<string | undefined> {
  const { body } = request.raw;
  if (!body) throw new SoleraError("badInput", "The request has no file.");
  const chunks = limited(body, bytesMax);
  if (isMultipart(request)) return saveFormFile(chunks, request.header("content-type") ?? "", path);
  await pipeline(chunks, createWriteStream(path));
  return request.query("fileName");
}

async function* limited(chunks: Chunks, bytesMax: number): Chunks {
  let byteCount = 0;
  for await (const chunk of chunks) {
    byteCount += chunk.length;
    if (byteCount > bytesMax) throw new TooLarge(bytesMax, startupSettings.uploadBytesMax);
    yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  }
}

async function saveFormFile(chunks: Chunks, contentType: string, path: string): Promise<string | undefined> {
  const stop = new AbortController();
  let saved: Promise<void> | undefined;
  let fileName: string | undefined;
  try {
    const form = new Busboy({
      headers: { "content-type": contentType },
      isPartAFile: (field, _type, name) => name !== undefined || field === "file",
      limits: { files: 1, fields: 0 },
    });
    form.on("file", (_field, file, name) => {
      fileName = name;
      saved = pipeline(file, createWriteStream(path), { signal: stop.signal }).catch((error) => stop.abort(error));
    });
    form.on("filesLimit", () => stop.abort(new SoleraError("badInput", "Send one file in each request.")));
    await pipeline(Readable.from(chunks, { objectMode: false }), form, { signal: stop.signal });
  } catch (error) {
    stop.abort(error);
  }
  await saved;
  if (stop.signal.aborted) throw blamed(stop.signal.reason);
  if (!saved) throw new SoleraError("badInput", "The form has no file.");
  return fileName;
}

/** What is neither a refusal of ours nor the disk's fault is the form's. */
function blamed(error: Error): Error {
  if (error instanceof SoleraError || error instanceof TooLarge || "syscall" in error) return error;
  return new SoleraError("badInput", `The body is not a whole multipart form: ${error.message}.`);
}
