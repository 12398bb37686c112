// Turns a query's events into the bytes of a reply: whole if it is small, else streamed as the client reads.
import type { ErrorData } from "../errors/errors.ts";
import { type Outcome, replyHead, replyTail, replyWithoutRows } from "../pinot/query-reply.ts";
import type { ActiveQuery } from "./active-query.ts";
import { HELD_BYTES_MAX } from "./retry.ts";

export type Reply = Readonly<{
  body: string | Uint8Array | ReadableStream<Uint8Array>;
  /** Only a failure that came before anything was sent. A later one is in the body. */
  error?: ErrorData;
}>;

export async function replyTo(query: ActiveQuery): Promise<Reply> {
  const held: Uint8Array[] = [];
  let heldBytes = 0;
  for (let step = await query.next(); step; step = await query.next()) {
    if (query.settings.dropsRows) continue;
    if (step.kind === "columns") {
      held.push(Buffer.from(replyHead(step.columns, query.settings.multiStageDialect !== false)));
      continue;
    }
    // Each row comes with a comma before it, which the very first must lose.
    held.push(heldBytes === 0 ? step.json.subarray(1) : step.json);
    heldBytes += step.json.length;
    if (heldBytes > HELD_BYTES_MAX) return { body: streamRest(query, held) };
  }
  const outcome = query.outcome();
  if (outcome.error) return failedReply(outcome);
  if (query.settings.dropsRows) return { body: replyWithoutRows(outcome) };
  held.push(Buffer.from(replyTail(outcome)));
  return { body: Buffer.concat(held) };
}

export function failedReply(outcome: Outcome): Reply {
  return { body: replyWithoutRows({ ...outcome, rowCount: 0 }), error: outcome.error };
}

/** The stream asks the engine for rows only when the socket has taken the last ones. */
function streamRest(query: ActiveQuery, held: readonly Uint8Array[]): ReadableStream<Uint8Array> {
  let isOpen = true;
  return new ReadableStream({
    start: (stream) => stream.enqueue(Buffer.concat(held)),
    async pull(stream) {
      const step = await query.next();
      if (!isOpen) return;
      if (step?.kind === "rows") return stream.enqueue(step.json);
      stream.enqueue(Buffer.from(replyTail(query.outcome())));
      stream.close();
    },
    cancel() {
      isOpen = false;
      query.cancel();
    },
  });
}
