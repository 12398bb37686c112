// Every example in the reference is true, and the reference is current.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { functions as aggregateParts } from "../../../src/functions/aggregate/index.ts";
import { formatTimestamp, shortestFloat } from "../../../src/functions/casts/text.ts";
import { REFERENCE_PATH, renderReference } from "../../../src/functions/reference.ts";
import { declaredFunctions } from "../../../src/functions/registry.ts";
import { bindOver, resultOf } from "./evaluate.ts";

function shown(value, type) {
  if (value === null) return null;
  if (type.name === "ARRAY") return value.map((element) => shown(element, type.element));
  if (type.name === "MAP") return Object.fromEntries([...value].map(([key, item]) => [key, shown(item, type.value)]));
  if (type.name === "TIMESTAMP") return formatTimestamp(value);
  if (type.name === "FLOAT") return shortestFloat(value);
  if (type.name === "BYTES") return value.toHex();
  return type.name === "LONG" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

for (const { name, description } of declaredFunctions.values()) {
  // The parts of funnelCount are tested with the aggregates, since their examples need a table.
  if (!description || name in aggregateParts) continue;
  const [sql, expected] = description.example;
  test(`${name}: ${sql}`, () => expect(shown(resultOf(sql), bindOver(sql).type)).toEqual(expected));
}

test("docs/functions.md is what `bun run docs:functions` writes", () => {
  expect(readFileSync(REFERENCE_PATH, "utf8")).toBe(renderReference());
});
