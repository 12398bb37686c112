// Checks a JSON document and drops its white space, from bytes to bytes. `JSON.parse` would make an object of each
// document only to throw it away, which takes longer than all the rest of a load.
import type { BytesBuffer } from "../storage/buffers/bytes.ts";

const [QUOTE, BACKSLASH, COMMA, COLON, MINUS, PLUS, POINT, ZERO, NINE] = Buffer.from('"\\,:-+.09');
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = Buffer.from("{}[]");
const [SPACE, TAB, NEWLINE, RETURN, SMALL_E, CAPITAL_E, SMALL_U] = Buffer.from(" \t\n\reEu");
const WORDS = ["true", "false", "null"].map((word) => Buffer.from(word));
const ESCAPES = Buffer.from('"\\/bfnrt');
const HEX_DIGITS = Buffer.from("0123456789abcdefABCDEF");
const DOCUMENT_BYTES_MAX = 2 ** 16;
const DEPTH_MAX = 64;
/** What `peek` gives past the end. */
const END = -1;

const compact = new Uint8Array(DOCUMENT_BYTES_MAX);
const compactView = new DataView(compact.buffer);

/** It is used again for each document. */
export class CompactJson {
  private source: DataView = compactView;
  private position = 0;
  private end = 0;
  private length = 0;

  /** False for what is not JSON, and for the very long or deep, which take the general way. */
  append(source: DataView, start: number, end: number, buffer: BytesBuffer): boolean {
    if (end - start > DOCUMENT_BYTES_MAX) return false;
    this.source = source;
    this.position = start;
    this.end = end;
    this.length = 0;
    if (!this.takeValue(0) || this.peekPastSpace() !== END) return false;
    buffer.appendBytes(compactView, 0, this.length);
    return true;
  }

  private takeValue(depth: number): boolean {
    const first = this.peekPastSpace();
    if (first === QUOTE) return this.takeString();
    if (first === OPEN_OBJECT) return depth < DEPTH_MAX && this.takeMembers(CLOSE_OBJECT, depth + 1);
    if (first === OPEN_ARRAY) return depth < DEPTH_MAX && this.takeMembers(CLOSE_ARRAY, depth + 1);
    return first <= NINE ? this.takeNumber() : this.takeWord(first);
  }

  private takeMembers(closer: number, depth: number): boolean {
    this.take();
    if (this.takeMark(closer)) return true;
    do {
      const hasKey =
        closer === CLOSE_ARRAY || (this.peekPastSpace() === QUOTE && this.takeString() && this.takeMark(COLON));
      if (!hasKey || !this.takeValue(depth)) return false;
    } while (this.takeMark(COMMA));
    return this.takeMark(closer);
  }

  private takeString(): boolean {
    this.take();
    while (this.peek() >= SPACE) {
      const byte = this.take();
      if (byte === QUOTE) return true;
      if (byte === BACKSLASH && !this.takeEscape()) return false;
    }
    return false;
  }

  private takeEscape(): boolean {
    if (!this.takeIf(SMALL_U)) return this.takeOneOf(ESCAPES);
    for (let count = 0; count < 4; count++) {
      if (!this.takeOneOf(HEX_DIGITS)) return false;
    }
    return true;
  }

  private takeNumber(): boolean {
    this.takeIf(MINUS);
    if (!this.takeIf(ZERO) && !this.takeDigits()) return false;
    if (this.takeIf(POINT) && !this.takeDigits()) return false;
    if (!this.takeIf(SMALL_E) && !this.takeIf(CAPITAL_E)) return true;
    if (!this.takeIf(PLUS)) this.takeIf(MINUS);
    return this.takeDigits();
  }

  private takeDigits(): boolean {
    const start = this.position;
    while (this.peek() >= ZERO && this.peek() <= NINE) this.take();
    return this.position > start;
  }

  private takeWord(first: number): boolean {
    const word = WORDS.find((candidate) => candidate[0] === first);
    for (let index = 0; word && index < word.length; index++) {
      if (!this.takeIf(word[index])) return false;
    }
    return word !== undefined;
  }

  private takeMark(mark: number): boolean {
    return this.peekPastSpace() === mark && this.takeIf(mark);
  }

  private takeOneOf(bytes: Buffer): boolean {
    return this.position < this.end && bytes.includes(this.take());
  }

  private takeIf(byte: number): boolean {
    return this.peek() === byte && this.take() === byte;
  }

  private take(): number {
    const byte = this.source.getUint8(this.position++);
    compact[this.length++] = byte;
    return byte;
  }

  private peekPastSpace(): number {
    let byte = this.peek();
    while (byte <= SPACE && (byte === SPACE || byte === NEWLINE || byte === TAB || byte === RETURN)) {
      this.position++;
      byte = this.peek();
    }
    return byte;
  }

  private peek(): number {
    return this.position < this.end ? this.source.getUint8(this.position) : END;
  }
}
