// Follows `aggregationConfigs`: the rows of a new segment that agree in every other column become one.
import type { Field } from "../catalog/schema.ts";
import type { RollUp } from "../catalog/stream-config.ts";
import { fitsLong } from "../catalog/values/numbers.ts";
import { compareDecimals, formatDecimal, parseDecimal, unitsAt } from "../columns/decimal.ts";
import type { DataType, Value } from "../columns/types.ts";
import type { ColumnBuffer } from "../storage/buffers/column-buffer.ts";
import { keysOf } from "../storage/indexes/order.ts";
import { bufferFor } from "../storage/writer.ts";

type Amount = number | bigint | string;
type Group = { readonly firstRow: number; amounts: readonly Value[] };

/** `buffers` has one for each of `fields`, and so has the result. */
export function rolledUp(
  buffers: readonly ColumnBuffer[],
  fields: readonly Field[],
  rollUps: readonly RollUp[],
): ColumnBuffer[] {
  const measures = fields.flatMap(({ name, type }, index) => {
    const operation = rollUps.find(({ column }) => column === name)?.operation;
    return operation ? [{ operation, type, buffer: buffers[index], validity: buffers[index].validity }] : [];
  });
  const keyAt = keyReader(buffers.filter((buffer) => !measures.some((measure) => measure.buffer === buffer)));
  const groups: Group[] = [];
  const open = new Map<string, Group>();
  for (let row = 0; row < buffers[0].rowCount; row++) {
    const key = keyAt(row);
    const amounts = measures.map(({ buffer, validity }) => (validity[row] === 1 ? buffer.valueAt(row) : null));
    const group = open.get(key);
    const totals = group?.amounts.map((amount, index) => combined(amount, amounts[index], measures[index]));
    if (group && totals?.every((total) => total !== undefined)) {
      group.amounts = totals;
    } else {
      // A sum that outgrows its type goes on in another row, so that nothing is lost.
      groups.push({ firstRow: row, amounts });
      open.set(key, groups[groups.length - 1]);
    }
  }

  const firstRows = Uint32Array.from(groups, ({ firstRow }) => firstRow);
  return buffers.map((source, index) => {
    const buffer = bufferFor(fields[index].type);
    const position = measures.findIndex((measure) => measure.buffer === source);
    if (position < 0) buffer.appendRows(source, firstRows);
    else for (const { amounts } of groups) buffer.append(amounts[position]);
    return buffer;
  });
}

/** Gives the same text for just those rows that agree in all of `buffers`. */
function keyReader(buffers: readonly ColumnBuffer[]): (row: number) => string {
  const columns = buffers.map((buffer) => {
    const { validity } = buffer;
    return { validity, words: keysOf(buffer.encode(true), validity) };
  });
  return (row) =>
    columns.map(({ validity, words }) => (validity[row] === 1 ? `${words[2 * row]} ${words[2 * row + 1]}` : "")).join();
}

/** NULL counts for nothing, as in SQL. Nothing if the type cannot hold the result. */
function combined(
  left: Value,
  right: Value,
  { operation, type }: Readonly<{ operation: RollUp["operation"]; type: DataType }>,
): Value | undefined {
  if (left === null || right === null) return left ?? right;
  if (operation === "sum") return sumOf(left as Amount, right as Amount, type);
  return isLess(left as Amount, right as Amount) === (operation === "min") ? left : right;
}

function sumOf(left: Amount, right: Amount, { name }: DataType): Amount | undefined {
  if (typeof left === "string") {
    const [first, second] = [left, right as string].map(parseDecimal);
    const scale = Math.max(first.scale, second.scale);
    return formatDecimal({ units: unitsAt(first, scale) + unitsAt(second, scale), scale });
  }
  if (typeof left === "bigint") return fitsLong(left + (right as bigint)) ? left + (right as bigint) : undefined;
  const sum = left + (right as number);
  if (name === "INT") return sum === (sum | 0) ? sum : undefined;
  return name === "FLOAT" ? Math.fround(sum) : sum;
}

/** NaN is the largest double. */
function isLess(left: Amount, right: Amount): boolean {
  if (typeof left !== "string") return left < (right as number) || Number.isNaN(right);
  return compareDecimals(parseDecimal(left), parseDecimal(right as string)) < 0;
}
