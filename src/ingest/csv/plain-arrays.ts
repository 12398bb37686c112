// A quick way to read a cell such as `oak;steel` or `4;7` straight into the bytes of an array, as columns/codec.ts has them.
import { LENGTH_BYTES, NUMBER_BYTES } from "../../columns/codec.ts";
import { POWERS_OF_TEN } from "../../storage/buffers/column-buffer.ts";
import type { Destination } from "../formats/format.ts";
import { PlainNumber } from "./plain-cells.ts";

const [SPACE, BRACKET, BACKSLASH, LETTER_N, SMALL_N] = Buffer.from(" [\\Nn");
const ASCII_END = 0x80;
const CELL_BYTES_MAX = 2 ** 12;
const ELEMENT_TYPES = ["STRING", "INT", "LONG", "FLOAT", "DOUBLE"] as const;

type ElementType = (typeof ELEMENT_TYPES)[number];

/** No byte of a cell takes more than a validity byte and a number. */
const stored = new Uint8Array(LENGTH_BYTES + CELL_BYTES_MAX * (1 + NUMBER_BYTES));
const storedView = new DataView(stored.buffer);

/** It is used again for each cell. `view` is valid until any other is read. */
export class PlainArray {
  readonly view = storedView;
  byteLength = 0;

  private constructor(
    private readonly element: ElementType,
    private readonly delimiter: number,
    private readonly number: PlainNumber,
  ) {}

  /** Nothing for a column whose cells must all take the general way. */
  static of({ field: { type, lengthLimit }, spelling }: Destination): PlainArray | undefined {
    const element = ELEMENT_TYPES.find((name) => type.name === "ARRAY" && type.element.name === name);
    const delimiter = Buffer.from(spelling.multiValueDelimiter ?? "");
    if (!element || lengthLimit || delimiter.length !== 1) return undefined;
    return new PlainArray(element, delimiter[0], new PlainNumber(spelling.decimalSeparator?.charCodeAt(0)));
  }

  /** False for any other text, which takes the general way. */
  read(bytes: Uint8Array, start: number, end: number): boolean {
    if (start === end || end - start > CELL_BYTES_MAX || mayBeSpecial(bytes, start, end)) return false;
    const { delimiter } = this;
    let count = 1;
    for (let position = start; position < end; position++) count += bytes[position] === delimiter ? 1 : 0;
    storedView.setUint32(0, count, true);
    this.byteLength = LENGTH_BYTES + count;
    for (let index = 0, from = start; index < count; index++) {
      let to = from;
      while (to < end && bytes[to] !== delimiter) to++;
      if (from === to) return false;
      stored[LENGTH_BYTES + index] = 1;
      if (this.element === "STRING") this.addText(bytes, from, to);
      else if (!this.addNumber(bytes, from, to)) return false;
      from = to + 1;
    }
    return true;
  }

  private addText(bytes: Uint8Array, start: number, end: number): void {
    storedView.setUint32(this.byteLength, end - start, true);
    const shift = this.byteLength + LENGTH_BYTES - start;
    for (let position = start; position < end; position++) stored[position + shift] = bytes[position];
    this.byteLength = end + shift;
  }

  private addNumber(bytes: Uint8Array, start: number, end: number): boolean {
    const { number, element, byteLength } = this;
    if (!number.read(bytes, start, end)) return false;
    const { units, scale } = number;
    if (element === "FLOAT" || element === "DOUBLE") {
      const value = units / POWERS_OF_TEN[scale];
      storedView.setFloat64(byteLength, element === "FLOAT" ? Math.fround(value) : value, true);
    } else {
      if (scale !== 0 || (element === "INT" && Math.abs(units) >= 2 ** 31)) return false;
      storedView.setInt32(byteLength, units | 0, true);
      storedView.setInt32(byteLength + 4, Math.floor(units / 2 ** 32), true);
    }
    this.byteLength += NUMBER_BYTES;
    return true;
  }
}

/** Whether a cell could be a JSON array or a word for NULL, or have white space of any script around it. */
function mayBeSpecial(bytes: Uint8Array, start: number, end: number): boolean {
  const first = bytes[start];
  const last = bytes[end - 1];
  if (first <= SPACE || last <= SPACE || first >= ASCII_END || last >= ASCII_END) return true;
  return first === BRACKET || first === BACKSLASH || (end - start === 4 && (first === LETTER_N || first === SMALL_N));
}
