// Appends a run of Parquet's physical values to a segment, the usual pairs of types without an object for each.

import { isUtf8 } from "node:buffer";
import type { DecodedArray, SchemaElement } from "hyparquet";
import type { Field } from "../../catalog/schema.ts";
import { TIMESTAMP_MS_MAX } from "../../catalog/values/convert.ts";
import { DAY_MS } from "../../catalog/values/timestamps.ts";
import { BytesBuffer } from "../../storage/buffers/bytes.ts";
import { POWERS_OF_TEN } from "../../storage/buffers/column-buffer.ts";
import { DecimalBuffer, SHORT_DIGITS_MAX } from "../../storage/buffers/decimals.ts";
import { DoubleBuffer } from "../../storage/buffers/doubles.ts";
import { IntegerBuffer } from "../../storage/buffers/integers.ts";
import { CompactJson } from "../compact-json.ts";
import type { Destination } from "./format.ts";
import { dateOfCount, type TypedColumn } from "./typed.ts";

export type Run = Readonly<{
  raw: DecodedArray;
  from: number;
  to: number;
  element: SchemaElement;
  column: TypedColumn;
  /** The general way, for any one value. */
  appendOther(position: number): void;
}>;

/** It takes integers of a magnitude below `limit`. */
type IntegerSink = Readonly<{ limit: number; append(integer: number): void }>;

const SAFE_LIMIT = 2 ** 53;
const PER_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

export function appendPlain(run: Run, destination: Destination): void {
  const { raw, from, to, element } = run;
  const { field, buffer } = destination;
  // A JSON value within a list is parsed, and is no text.
  const holdsText = element.converted_type === "UTF8" || element.logical_type?.type === "STRING";
  const isText = holdsText && (field.type.name === "STRING" || (field.type.name === "JSON" && !field.lengthLimit));
  const isFloating = raw instanceof Float32Array || (raw instanceof Float64Array && field.type.name === "DOUBLE");
  const sink = raw instanceof Int32Array || raw instanceof BigInt64Array ? integerSink(run, destination) : undefined;
  if (sink) appendIntegers(run, sink);
  else if (isText && buffer instanceof BytesBuffer) appendTexts(run, buffer, field);
  else if (isFloating && buffer instanceof DoubleBuffer)
    for (let at = from; at < to; at++) buffer.appendDouble(raw[at]);
  else for (let position = from; position < to; position++) run.appendOther(position);
}

function integerSink({ element, column }: Run, { field, buffer, general }: Destination): IntegerSink | undefined {
  const { logical_type: logical, converted_type: converted } = element;
  const target = field.type.name;
  if (converted?.startsWith("UINT") || (logical?.type === "INTEGER" && !logical.isSigned)) return undefined;
  if (column.type.name === "TIMESTAMP") {
    if (target !== "TIMESTAMP" || !(buffer instanceof IntegerBuffer)) return undefined;
    if (element.type === "INT32") {
      return { limit: TIMESTAMP_MS_MAX / DAY_MS, append: (days) => buffer.appendInteger(days * DAY_MS) };
    }
    const unit = logical?.type === "TIMESTAMP" ? logical.unit : converted === "TIMESTAMP_MICROS" ? "MICROS" : "MILLIS";
    const divisor = PER_MILLISECOND[unit];
    let hasFineTime = false;
    const append = (count: number) => {
      const epochMs = Math.floor(count / divisor);
      if (hasFineTime || epochMs * divisor === count) return buffer.appendInteger(epochMs);
      // The general way tells the user that digits are dropped, and once is enough.
      hasFineTime = true;
      buffer.append(general(dateOfCount(count, divisor)));
    };
    // Below this, no quotient rounds up to the next whole number.
    return { limit: SAFE_LIMIT / 2, append };
  }
  const { scale = 0 } = column;
  if (scale < 0 || scale > SHORT_DIGITS_MAX) return undefined;
  if (buffer instanceof DecimalBuffer) {
    return { limit: POWERS_OF_TEN[SHORT_DIGITS_MAX], append: (units) => buffer.appendUnits(units, scale) };
  }
  if (target === "DOUBLE" && buffer instanceof DoubleBuffer) {
    return { limit: SAFE_LIMIT, append: (units) => buffer.appendDouble(units / POWERS_OF_TEN[scale]) };
  }
  if (scale > 0 || !(buffer instanceof IntegerBuffer) || (target !== "INT" && target !== "LONG")) return undefined;
  return { limit: target === "INT" ? 2 ** 31 : SAFE_LIMIT, append: (integer) => buffer.appendInteger(integer) };
}

function appendIntegers({ raw, from, to, appendOther }: Run, { limit, append }: IntegerSink): void {
  const { buffer, byteOffset, byteLength } = raw as Int32Array;
  const words = new Int32Array(buffer, byteOffset, byteLength / 4);
  const isWide = raw instanceof BigInt64Array;
  for (let position = from; position < to; position++) {
    const integer = isWide ? words[2 * position + 1] * 2 ** 32 + (words[2 * position] >>> 0) : words[position];
    if (Math.abs(integer) < limit) append(integer);
    else appendOther(position);
  }
}

function appendTexts({ raw, from, to, appendOther }: Run, buffer: BytesBuffer, field: Field): void {
  const lengthMax = field.lengthLimit?.max ?? SAFE_LIMIT;
  const json = field.type.name === "JSON" ? new CompactJson() : undefined;
  let page: DataView = new DataView(new ArrayBuffer(0));
  for (let position = from; position < to; position++) {
    const text = raw[position] as Uint8Array;
    if (text.buffer !== page.buffer) page = new DataView(text.buffer);
    const start = text.byteOffset;
    const end = start + text.length;
    const isPlain = text.length <= lengthMax && (isAscii(page, start, end) || isUtf8(text));
    if (isPlain && !json) buffer.appendBytes(page, start, end);
    else if (!isPlain || !json?.append(page, start, end, buffer)) appendOther(position);
  }
}

/** For short texts, this is quicker than a call into the runtime. */
function isAscii(bytes: DataView, start: number, end: number): boolean {
  let bits = 0;
  let position = start;
  for (; position + 4 <= end; position += 4) bits |= bytes.getInt32(position, true);
  for (; position < end; position++) bits |= bytes.getUint8(position);
  return (bits & 0x80808080) === 0;
}
