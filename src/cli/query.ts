// `solera query`: prints the answer of a broker, or of an engine in this process when there are files.
import { SoleraError } from "../errors/errors.ts";
import { ReplyReader } from "../pinot/reply-reader.ts";
import type { ReaderFlags } from "./files.ts";
import { type FormatFlags, formatterFor } from "./formats.ts";
import { Remote } from "./remote.ts";
import { print } from "./terminal.ts";

export type QueryFlags = FormatFlags & ReaderFlags & Readonly<{ broker: string }>;

export async function query(
  sql: string,
  paths: readonly string[],
  flags: QueryFlags,
  signal: AbortSignal,
): Promise<void> {
  const response =
    paths.length > 0
      ? await (await import("./query-files.ts")).queryFiles(sql, paths, flags, signal)
      : await new Remote("broker", flags.broker, signal).post("/query", JSON.stringify({ sql }));
  await printReply(response, flags);
}

/** Prints rows as they arrive. A result that fails half way is left unfinished, so that it cannot pass for whole. */
async function printReply(response: Response, flags: FormatFlags): Promise<void> {
  const reader = new ReplyReader();
  const formatter = await formatterFor(flags);
  for await (const text of textOf(response)) {
    const rows = reader.read(text);
    if (rows.length > 0) await print(formatter.rows(reader.columns(), rows));
  }
  const failure = reader.finish();
  if (failure) throw new SoleraError("execution", failure);
  await print(formatter.end(reader.columns()));
}

async function* textOf(response: Response): AsyncIterable<string> {
  try {
    yield* response.body?.pipeThrough(new TextDecoderStream()) ?? [];
  } catch (error) {
    throw new SoleraError("execution", `The broker's reply was cut short. (${(error as Error).message})`);
  }
}
