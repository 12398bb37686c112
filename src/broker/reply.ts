// Turns a query's events into the bytes of a reply: whole if it is small, else streamed as the client reads.
import { setTimeout as sleep } from "node:timers/promises";
import type { ErrorData } from "../errors/errors.ts";
import { type Outcome, replyWithoutRows } from "../pinot/query-reply.ts";
import { sumOf } from "../plan/stats.ts";
import type { ActiveQuery } from "./active-query.ts";
import type { Framing } from "./formats.ts";
import { HELD_BYTES_MAX } from "./retry.ts";

/** Breaking a connection drops what is still on its way. */
const TAIL_GRACE_MS = 250;

export type Reply = Readonly<{
  body: string | Uint8Array | ReadableStream<Uint8Array>;
  /** Only a failure that came before anything was sent. A later one is in the body. */
  error?: ErrorData;
  /** A reply without rows is JSON, whatever was asked for. */
  hasRows?: boolean;
}>;

export type Keeper = Readonly<{ keep(query: ActiveQuery, head: Uint8Array): Promise<Reply> }>;

export async function replyTo(query: ActiveQuery, framing: Framing, cursors?: Keeper): Promise<Reply> {
  const held: Uint8Array[] = [];
  let heldBytes = 0;
  for (let step = await query.next(); step; step = await query.next()) {
    if (query.settings.dropsRows) continue;
    if (step.kind === "columns") {
      if (cursors && query.settings.wantsCursor) return cursors.keep(query, framing.head(step));
      held.push(framing.head(step));
      continue;
    }
    held.push(heldBytes === 0 ? step.bytes.subarray(framing.separatorBytes) : step.bytes);
    heldBytes += step.bytes.length;
    if (heldBytes > HELD_BYTES_MAX) return { body: streamRest(query, held, framing), hasRows: true };
  }
  const outcome = outcomeIn(framing, query);
  if (outcome.error) return failedReply(outcome);
  if (query.settings.dropsRows) return { body: replyWithoutRows(outcome) };
  held.push(framing.tail(outcome));
  return { body: Buffer.concat(held), hasRows: true };
}

export function failedReply(outcome: Outcome): Reply {
  return { body: replyWithoutRows({ ...outcome, rowCount: 0 }), error: outcome.error };
}

/** Rows that a guard has cut short must not pass for whole in a format that cannot say so. */
function outcomeIn({ statesErrors }: Framing, query: ActiveQuery): Outcome {
  const outcome = query.outcome();
  if (statesErrors || outcome.error || !sumOf(outcome.summary?.stats ?? [], "overflows")) return outcome;
  const message = "A limit such as maxRowsInJoin dropped rows. Raise it, or ask for JSON, which can be marked partial.";
  return { ...outcome, error: { code: "resourceLimit", message, details: {} } };
}

/** The stream asks the engine for rows only when the socket has taken the last ones. */
function streamRest(query: ActiveQuery, held: readonly Uint8Array[], framing: Framing): ReadableStream<Uint8Array> {
  let isOpen = true;
  let failure: ErrorData | undefined;
  return new ReadableStream({
    start: (stream) => stream.enqueue(Buffer.concat(held)),
    async pull(stream) {
      if (failure) return sleep(TAIL_GRACE_MS).then(() => stream.error());
      const step = await query.next();
      if (!isOpen) return;
      if (step?.kind === "rows") return stream.enqueue(step.bytes);
      const outcome = outcomeIn(framing, query);
      stream.enqueue(framing.tail(outcome));
      // A format with no place for an error breaks the connection, after a tail that no reader accepts.
      failure = framing.statesErrors ? undefined : outcome.error;
      if (!failure) stream.close();
    },
    cancel() {
      isOpen = false;
      query.cancel();
    },
  });
}
