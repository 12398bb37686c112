// Follows the quotes of CSV bytes, to tell where a quoted cell and a run of whole records end.
import type { Extent, Measure } from "../formats/chunks.ts";
import type { CsvDialect } from "../formats/format.ts";

export const SPACE = 0x20;

/** A dialect's characters as bytes. One that it lacks is -1. */
export type Marks = Readonly<Record<"newline" | "delimiter" | "quote" | "escape" | "comment", number>> &
  Readonly<{ trims: boolean }>;

export function marksOf({ newline, delimiter, quote, escape: escaper, comment, trims }: CsvDialect): Marks {
  return {
    newline: newline.charCodeAt(0),
    delimiter: delimiter.charCodeAt(0),
    quote: quote.charCodeAt(0),
    escape: escaper.charCodeAt(0),
    comment: comment?.charCodeAt(0) ?? -1,
    trims,
  };
}

/** Measures the records that are whole. `rowCount` counts their lines. */
export function measureOf(dialect: CsvDialect): Measure<Extent> {
  const marks = marksOf(dialect);
  const { newline } = marks;
  return (bytes, isLast) => {
    const byteLength = isLast ? bytes.length : endOfRecords(bytes, marks);
    let rowCount = 0;
    for (let at = bytes.indexOf(newline); at >= 0 && at < byteLength; at = bytes.indexOf(newline, at + 1)) rowCount++;
    return { byteLength, rowCount };
  };
}

/** Where the quote that closes the one at `opening` is, or the length of `bytes` if there is none. */
export function closingQuote(bytes: Uint8Array, opening: number, marks: Marks): number {
  const { quote, escape: escaper } = marks;
  for (let position = opening + 1; position < bytes.length; position++) {
    const byte = bytes[position];
    if (byte === escaper && isEscaped(bytes, position + 1, marks)) position++;
    else if (byte === quote) return position;
  }
  return bytes.length;
}

/** For a position just after the escape character, which escapes only the quote and itself. */
export function isEscaped(bytes: Uint8Array, position: number, marks: Marks): boolean {
  return position < bytes.length && (bytes[position] === marks.quote || bytes[position] === marks.escape);
}

/** Just past the last line break that is outside quotes. It leaps from one quoted cell to the next. */
function endOfRecords(bytes: Buffer, marks: Marks): number {
  let recordStart = 0;
  let nextBreak = bytes.indexOf(marks.newline);
  for (let position = 0; nextBreak >= 0; ) {
    const quote = bytes.indexOf(marks.quote, position);
    if (quote < 0) return bytes.lastIndexOf(marks.newline) + 1;
    for (; nextBreak >= 0 && nextBreak < quote; nextBreak = bytes.indexOf(marks.newline, recordStart)) {
      recordStart = nextBreak + 1;
    }
    const isOpening = bytes[recordStart] !== marks.comment && startsCell(bytes, quote, marks);
    position = (isOpening ? closingQuote(bytes, quote, marks) : quote) + 1;
    if (nextBreak >= 0 && nextBreak < position) nextBreak = bytes.indexOf(marks.newline, position);
  }
  return recordStart;
}

/** A quote anywhere else is just text. */
function startsCell(bytes: Uint8Array, quote: number, { delimiter, newline, trims }: Marks): boolean {
  let start = quote;
  while (trims && delimiter !== SPACE && start > 0 && bytes[start - 1] === SPACE) start--;
  return start === 0 || bytes[start - 1] === delimiter || bytes[start - 1] === newline;
}
