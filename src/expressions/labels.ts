// A CASE that only chooses among constant texts gives codes, so that what it labels is grouped and sorted as integers.
import { shapeOfCodes } from "../columns/bounds.ts";
import { LONG } from "../columns/types.ts";
import { heap } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";
import { vectorOf } from "../memory/values.ts";
import { type Call, literal } from "../plan/expression.ts";
import { encode } from "./dictionary.ts";
import type { Formula } from "./formula.ts";

export function asLabels(call: Call, prepare: (call: Call) => Formula, lasting: Scratch): Formula | undefined {
  if (call.name !== "case" || call.type.name !== "STRING") return undefined;
  const isResult = (index: number) => index % 2 === 1 || index === call.inputs.length - 1;
  const results = call.inputs.filter((_, index) => isResult(index));
  if (!results.every((result) => result.kind === "literal")) return undefined;
  const texts = results.map(({ value }) => value).filter((value) => value !== null);
  if (texts.length === 0) return undefined;

  const { codes, dictionary } = encode(vectorOf(call.type, texts, lasting).values, texts.length, lasting);
  let next = codes / 8;
  const inputs = call.inputs.map((input, index) => {
    if (!isResult(index) || input.kind !== "literal") return input;
    return literal(LONG, input.value === null ? null : heap.integers[next++]);
  });
  const coded = prepare({ ...call, type: LONG, inputs });
  return { ...coded, shape: shapeOfCodes(call.type, coded.shape.nullable, dictionary) };
}
