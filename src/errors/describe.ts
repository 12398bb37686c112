// Words an error for the person who wrote the query.
import type { ErrorData } from "./errors.ts";

/** Puts the line, the column and any suggestion into the message, which stays one sentence. */
export function describeError(error: ErrorData, sql: string): ErrorData {
  const { span, suggestion } = error.details;
  if (!span && suggestion === undefined) return error;
  const statement = error.message.replace(/\.$/, "");
  const place = span ? ` (${placeOf(span.start, sql)})` : "";
  const ending = suggestion === undefined ? "." : `; did you mean ${suggestion}?`;
  // Without a span or suggestion, describing it again changes nothing.
  return { code: error.code, message: statement + place + ending, details: { describedSpan: span } };
}

/** Both count from 1, and columns count characters. */
function placeOf(offset: number, sql: string): string {
  const lines = sql.slice(0, offset).split(/\r\n?|\n/);
  const column = [...lines[lines.length - 1]].length + 1;
  return `line ${lines.length}, column ${column}`;
}
