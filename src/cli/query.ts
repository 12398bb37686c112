// `solera query`: prints the answer of a broker, or of an engine in this process when there are files.
import { setImmediate } from "node:timers/promises";
import { SoleraError } from "../errors/errors.ts";
import type { PinotQuery } from "../pinot/query-request.ts";
import { ReplyReader } from "../pinot/reply-reader.ts";
import type { ReaderFlags } from "./files.ts";
import { type FormatFlags, formatterFor } from "./formats.ts";
import { Remote } from "./remote.ts";
import { print } from "./terminal.ts";

export type QueryFlags = FormatFlags & ReaderFlags & Readonly<{ broker: string }>;

/** Between pieces, keys and signals get their turn. */
const PIECE_BYTES = 2 ** 16;

/** Gives a reply in Pinot's JSON. */
export type Ask = (query: PinotQuery, signal: AbortSignal) => Promise<Response>;

export async function query(
  sql: string,
  paths: readonly string[],
  flags: QueryFlags,
  signal: AbortSignal,
): Promise<void> {
  const ask = await connect(paths, flags, signal);
  await printReply(await ask({ sql, queryOptions: "" }, signal), flags, signal);
}

export async function connect(paths: readonly string[], flags: QueryFlags, signal: AbortSignal): Promise<Ask> {
  if (paths.length > 0) return (await import("./query-files.ts")).openFiles(paths, flags, signal);
  return (asked, signal) => new Remote("broker", flags.broker, signal).post("/query", JSON.stringify(asked));
}

/** Prints rows as they arrive. A result that fails half way is left unfinished, so that it cannot pass for whole. */
export async function printReply(response: Response, flags: FormatFlags, signal: AbortSignal): Promise<void> {
  const reader = new ReplyReader();
  const formatter = await formatterFor(flags);
  for await (const text of textOf(response)) {
    signal.throwIfAborted();
    const rows = reader.read(text);
    if (rows.length > 0) await print(formatter.rows(reader.columns(), rows));
  }
  const failure = reader.finish();
  if (failure) throw new SoleraError("execution", failure);
  await print(formatter.end(reader.columns()));
}

async function* textOf(response: Response): AsyncIterable<string> {
  try {
    const decoder = new TextDecoder();
    for await (const bytes of response.body ?? []) {
      for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
        yield decoder.decode(bytes.subarray(start, start + PIECE_BYTES), { stream: true });
        await setImmediate();
      }
    }
  } catch (error) {
    throw new SoleraError("execution", `The broker's reply was cut short. (${(error as Error).message})`);
  }
}
