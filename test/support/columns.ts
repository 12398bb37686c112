// Column declarations and cells as tests write them.
import { arrayOf, decimalOf, mapOf } from "../../src/columns/types.ts";

/** Reads `id INT, tags STRING ARRAY, price BIG_DECIMAL(9, 2), counts MAP(STRING, INT)`. */
export function parseColumns(text) {
  return text.split(/,(?![^(]*\))/).map((declaration) => {
    const [, name, typeText] = /(\S+) (.*\S)/.exec(declaration);
    return { name, typeText, type: parseType(typeText) };
  });
}

function parseType(text) {
  if (text.endsWith(" ARRAY")) return arrayOf(parseType(text.slice(0, -" ARRAY".length)));
  const [name, first, second] = text.split(/[(), ]+/);
  if (name === "MAP") return mapOf(parseType(first), parseType(second));
  return first ? decimalOf(Number(first), Number(second)) : { name };
}

/** From a cell written as a reply would show it. */
export function toValue(type, cell) {
  if (cell === null) return null;
  switch (type.name) {
    case "LONG":
      return BigInt(cell);
    case "FLOAT":
      return Math.fround(Number(cell));
    case "DOUBLE":
      return Number(cell);
    case "BIG_DECIMAL":
      return String(cell);
    case "TIMESTAMP":
      return BigInt(Date.parse(`${cell.replace(" ", "T")}Z`));
    case "BYTES":
      return new Uint8Array(Buffer.from(cell, "hex"));
    case "ARRAY":
      return cell.map((element) => toValue(type.element, element));
    case "MAP":
      return new Map(Object.entries(cell).map(([key, value]) => [key, toValue(type.value, value)]));
    default:
      return cell;
  }
}
