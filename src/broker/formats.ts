// How each format of reply begins and ends around the engine's rows.
import type { Context } from "hono";
import { accepts } from "hono/accepts";
import { type Outcome, replyHead, replyTail } from "../pinot/query-reply.ts";
import type { QueryEvent } from "../schedule/engine-api.ts";
import type { ResultFormat } from "../settings/results.ts";

export const MEDIA_TYPES: Readonly<Record<ResultFormat, string>> = {
  json: "application/json",
  csv: "text/csv",
  arrow: "application/vnd.apache.arrow.stream",
};

/** By the request's `Accept`. Pinot's clients send all sorts, and get JSON. */
export function formatAcceptedBy(context: Context): ResultFormat {
  const chosen = accepts(context, {
    header: "Accept",
    supports: Object.values(MEDIA_TYPES),
    default: MEDIA_TYPES.json,
  });
  return (["csv", "arrow"] as const).find((format) => MEDIA_TYPES[format] === chosen) ?? "json";
}

export type Framing = Readonly<{
  head(columns: Extract<QueryEvent, { kind: "columns" }>): Uint8Array;
  /** The bytes that the first row loses, as nothing comes before it. */
  separatorBytes: number;
  tail(outcome: Outcome): Uint8Array;
  /** Its tail can tell a reader of a failure. */
  statesErrors?: boolean;
}>;

const JSON_FRAMING: Framing = {
  head: ({ columns, settings }) => Buffer.from(replyHead(columns, settings.multiStageDialect !== false)),
  separatorBytes: 1,
  statesErrors: true,
  tail: (outcome) => Buffer.from(replyTail(outcome)),
};

/** A node that only answers in JSON never loads the others' libraries. */
export async function framingOf(format: ResultFormat): Promise<Framing> {
  switch (format) {
    case "json":
      return JSON_FRAMING;
    case "csv": {
      const { csvHeader, csvFailure } = await import("../results/csv.ts");
      return {
        head: ({ columns, settings }) => Buffer.from(csvHeader(columns, !settings.csvVerbatim)),
        separatorBytes: 0,
        tail: ({ error }) => Buffer.from(error ? csvFailure(error.message) : ""),
      };
    }
    case "arrow": {
      const { ARROW_END, arrowSchema, arrowFailure } = await import("../results/arrow.ts");
      return {
        head: ({ columns }) => arrowSchema(columns),
        separatorBytes: 0,
        tail: ({ error }) => (error ? arrowFailure(error.message) : ARROW_END),
      };
    }
  }
}
