// One value of any type as JSON. A style says how: see `src/operators/encode/styles.ts`.
import { QUOTE, writeByte, writeDecimal, writeInteger } from "../common/digits";
import { writeDouble, writeFloat } from "./floats";
import { writeHex, writeText } from "./text";
import { writeTimestamp } from "./timestamp";

/** From `Text` on, values are of the bytes kind. */
export enum Form {
  Null,
  Boolean,
  Integer,
  Decimal,
  Timestamp,
  Double,
  Float,
  Text,
  Hex,
  List,
  Entries,
}

export const COMMA: u8 = 0x2c;
export const OPEN_BRACKET: u8 = 0x5b;
export const CLOSE_BRACKET: u8 = 0x5d;
const COLON: u8 = 0x3a;
const OPEN_BRACE: u8 = 0x7b;
const CLOSE_BRACE: u8 = 0x7d;
// Short texts, as little-endian words.
const NULL_TEXT: u32 = 0x6c6c756e;
const TRUE_TEXT: u64 = 0x65757274;
const FALSE_TEXT: u64 = 0x65736c6166;
const LENGTH_BYTES: usize = 4;

// @inline
export function formOf(style: usize): Form {
  return load<Form>(style);
}

/** A decimal's scale, the powers of ten of a double or float, or the style of an array's elements or a map's keys. */
// @inline
function detailOf(style: usize): usize {
  return load<u32>(style, 4);
}

// @inline
function mapValueStyleOf(style: usize): usize {
  return load<u32>(style, 8);
}

// @inline
export function writeNull(output: usize): usize {
  store<u32>(output, NULL_TEXT);
  return output + 4;
}

/** `length` matters only for the bytes kind. */
// @inline
export function writeValue(output: usize, style: usize, value: usize, length: usize): usize {
  switch (formOf(style)) {
    case Form.Boolean:
      store<u64>(output, load<bool>(value) ? TRUE_TEXT : FALSE_TEXT);
      return output + 5 - <usize>load<u8>(value);
    case Form.Integer:
      return writeInteger(output, load<i64>(value));
    case Form.Decimal:
      return writeDecimal(output, load<i64>(value), <i32>detailOf(style));
    case Form.Timestamp:
      return writeTimestamp(output, load<i64>(value));
    case Form.Double:
      return writeDouble(output, load<f64>(value), detailOf(style));
    case Form.Float:
      return writeFloat(output, load<f64>(value), detailOf(style));
    case Form.Text:
      return writeText(output, value, length);
    case Form.Hex:
      return writeHex(output, value, length);
    case Form.List:
      return writeArray(output, detailOf(style), value);
    case Form.Entries:
      return writeMap(output, detailOf(style), mapValueStyleOf(style), value);
    default:
      return writeNull(output);
  }
}

/** Replaces the comma after the last item, if there was an item. */
// @inline
export function closeList(end: usize, isEmpty: bool, closer: u8): usize {
  return writeByte(end - <usize>!isEmpty, closer);
}

/** Arrays and maps are laid out as `src/columns/codec.ts` says. */
function writeArray(output: usize, style: usize, array: usize): usize {
  const count = <usize>load<u32>(array);
  let end = writeByte(output, OPEN_BRACKET);
  let element = array + LENGTH_BYTES + count;
  for (let index: usize = 0; index < count; index++) {
    end = writeByte(writeElement(end, style, array, index, element), COMMA);
    element = nextElement(style, element);
  }
  return closeList(end, count === 0, CLOSE_BRACKET);
}

function writeMap(output: usize, keyStyle: usize, valueStyle: usize, map: usize): usize {
  const keys = map + LENGTH_BYTES;
  const values = keys + load<u32>(map);
  const count = <usize>load<u32>(keys);
  let end = writeByte(output, OPEN_BRACE);
  let key = keys + LENGTH_BYTES + count;
  let value = values + LENGTH_BYTES + count;
  for (let index: usize = 0; index < count; index++) {
    end = writeByte(quoted(end, writeElement(end, keyStyle, keys, index, key)), COLON);
    end = writeByte(writeElement(end, valueStyle, values, index, value), COMMA);
    key = nextElement(keyStyle, key);
    value = nextElement(valueStyle, value);
  }
  return closeList(end, count === 0, CLOSE_BRACE);
}

/** Makes a string of the scalar just written, since JSON allows no other key. */
function quoted(start: usize, end: usize): usize {
  if (load<u8>(start) === QUOTE) return end;
  memory.copy(start + 1, start, end - start);
  store<u8>(start, QUOTE);
  return writeByte(end + 1, QUOTE);
}

function writeElement(output: usize, style: usize, array: usize, index: usize, element: usize): usize {
  if (!load<bool>(array + LENGTH_BYTES + index)) return writeNull(output);
  const value = formOf(style) >= Form.Text ? element + LENGTH_BYTES : element;
  return writeValue(output, style, value, load<u32>(element));
}

// @inline
function nextElement(style: usize, element: usize): usize {
  if (formOf(style) >= Form.Text) return element + LENGTH_BYTES + load<u32>(element);
  return element + (formOf(style) <= Form.Boolean ? 1 : 8);
}
