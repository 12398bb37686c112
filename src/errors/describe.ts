// Words an error for the person who wrote the query.
import type { ErrorData } from "./errors.ts";

/** A message may quote a name, which can be as long as the query. */
const MESSAGE_LENGTH_MAX = 2000;

/** Puts the line, the column and any suggestion into the message, which stays one sentence. */
export function describeError(error: ErrorData, sql: string): ErrorData {
  const { span, suggestion } = error.details;
  if (!span && suggestion === undefined) return error;
  const statement = shortened(error.message.replace(/\.$/, ""));
  const place = span ? ` (${placeOf(span.start, sql)})` : "";
  const ending = suggestion === undefined ? "." : `; did you mean ${suggestion}?`;
  // Without a span or suggestion, describing it again changes nothing.
  return { code: error.code, message: statement + place + ending, details: { describedSpan: span } };
}

function shortened(text: string): string {
  const half = MESSAGE_LENGTH_MAX / 2;
  return text.length <= MESSAGE_LENGTH_MAX ? text : `${text.slice(0, half)}…${text.slice(-half)}`.toWellFormed();
}

/** Both count from 1, and columns count characters. */
function placeOf(offset: number, sql: string): string {
  const lines = sql.slice(0, offset).split(/\r\n?|\n/);
  const column = [...lines[lines.length - 1]].length + 1;
  return `line ${lines.length}, column ${column}`;
}
