// Numbers and timestamps as strings, for CAST. These follow the protocol of `asm/string/build.ts`.
import { QUOTE, writeDecimal, writeInteger } from "../common/digits";
import { get } from "../common/vector";
import { copyBytes, viewAt } from "../common/view";
import { writeDouble, writeFloat } from "./floats";
import { writeTimestamp } from "./timestamp";

const TEXT_BYTES_MAX: f64 = 32;

/** Writes a JSON value and returns its end. `detail` is a decimal's scale, or the table of powers of ten. */
type Writer = (output: usize, values: usize, row: usize, detail: usize) => usize;

function toText(rowCount: usize, result: usize, target: usize, values: usize, detail: usize, write: Writer): f64 {
  let start = target;
  for (let row: usize = 0; target !== 0 && row < rowCount; row++) {
    let length = write(start, values, row, detail) - start;
    if (load<u8>(start) === QUOTE) {
      length -= 2;
      copyBytes(start, start + 1, length);
    }
    store<u32>(viewAt(result, row), <u32>length);
    start += length;
  }
  return <f64>rowCount * TEXT_BYTES_MAX;
}

export function integersToText(rowCount: usize, result: usize, target: usize, values: usize): f64 {
  return toText(rowCount, result, target, values, 0, (output, values, row) =>
    writeInteger(output, get<i64>(values, row)),
  );
}

export function timestampsToText(rowCount: usize, result: usize, target: usize, values: usize): f64 {
  return toText(rowCount, result, target, values, 0, (output, values, row) =>
    writeTimestamp(output, get<i64>(values, row)),
  );
}

export function decimalsToText(rowCount: usize, result: usize, target: usize, values: usize, scale: usize): f64 {
  return toText(rowCount, result, target, values, scale, (output, values, row, scale) =>
    writeDecimal(output, get<i64>(values, row), <i32>scale),
  );
}

export function doublesToText(rowCount: usize, result: usize, target: usize, values: usize, powers: usize): f64 {
  return toText(rowCount, result, target, values, powers, (output, values, row, powers) =>
    writeDouble(output, get<f64>(values, row), powers),
  );
}

export function floatsToText(rowCount: usize, result: usize, target: usize, values: usize, powers: usize): f64 {
  return toText(rowCount, result, target, values, powers, (output, values, row, powers) =>
    writeFloat(output, get<f64>(values, row), powers),
  );
}
