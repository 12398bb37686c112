// Reads a broker's reply as it arrives. Cells stay JSON text, so that no number passes through a double.
import { SoleraError } from "../errors/errors.ts";

export type ResultColumn = Readonly<{ name: string; type: string }>;
/** The JSON text of each cell. */
export type Row = readonly string[];

type Envelope = Readonly<{
  resultTable?: { dataSchema: { columnNames: string[]; columnDataTypes: string[] } };
  exceptions?: { message: string }[];
}>;

/** How many brackets are open inside `rows`, and inside one row. */
const ROWS_DEPTH = 3;
const ROW_DEPTH = 4;
const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

export class ReplyReader {
  /** The reply without its rows. */
  #envelope = "";
  #columns: readonly ResultColumn[] = [];
  #depth = 0;
  #inRows = false;
  #inString = false;
  /** The last character was a backslash. */
  #inEscape = false;
  /** What earlier pieces held of the text being collected. */
  #carried = "";
  #row: string[] = [];

  /** Known before the first row. */
  columns(): readonly ResultColumn[] {
    return this.#columns;
  }

  /** Takes the next piece of the reply, cut anywhere, and returns the rows that it completes. */
  read(piece: string): Row[] {
    const rows: Row[] = [];
    let start = 0;
    const take = (end: number) => {
      const text = this.#carried + piece.slice(start, end);
      this.#carried = "";
      start = end + 1;
      return text;
    };
    for (let at = this.#nextMark(piece, 0); at !== -1; at = this.#nextMark(piece, at + 1)) {
      const mark = piece[at];
      const opens = mark === "[" || mark === "{";
      if (opens) this.#depth += 1;
      if (!this.#inRows) {
        if (mark === "[" && this.#depth === ROWS_DEPTH) this.#enterArray(take(at));
      } else if (this.#depth === ROWS_DEPTH) {
        take(at);
        if (mark === "]") this.#leaveRows();
      } else if (this.#depth === ROW_DEPTH) {
        const cell = take(at);
        if (opens) this.#row = [];
        else this.#row.push(cell);
        if (mark === "]") rows.push(this.#row);
      }
      if (mark === "]" || mark === "}") this.#depth -= 1;
    }
    this.#carried = take(piece.length);
    return rows;
  }

  /** Call at the end of the reply. Returns the message of the query's failure, if it failed. */
  finish(): string | undefined {
    const { exceptions } = parseEnvelope(this.#envelope + this.#carried);
    if (!Array.isArray(exceptions)) throw new SoleraError("execution", "The reply is not a broker's.");
    return exceptions[0]?.message;
  }

  /** The position of the next bracket or comma that is not in a string, or -1. */
  #nextMark(piece: string, from: number): number {
    for (let at = from; at < piece.length; at++) {
      const code = piece.charCodeAt(at);
      if (this.#inEscape) this.#inEscape = false;
      else if (code === QUOTE) this.#inString = !this.#inString;
      else if (this.#inString) this.#inEscape = code === BACKSLASH;
      else if (code === COMMA || code === OPEN_ARRAY || code === CLOSE_ARRAY) return at;
      else if (code === OPEN_OBJECT || code === CLOSE_OBJECT) return at;
    }
    return -1;
  }

  #enterArray(textBefore: string): void {
    this.#envelope += `${textBefore}[`;
    this.#inRows = /"rows"\s*:\s*$/.test(textBefore);
    if (!this.#inRows) return;
    const schema = parseEnvelope(`${this.#envelope}]}}`).resultTable?.dataSchema;
    this.#columns = schema?.columnNames.map((name, index) => ({ name, type: schema.columnDataTypes[index] })) ?? [];
  }

  #leaveRows(): void {
    this.#envelope += "]";
    this.#inRows = false;
  }
}

function parseEnvelope(text: string): Envelope {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    throw new SoleraError("execution", "The reply was cut short, or is not a broker's.");
  }
}
