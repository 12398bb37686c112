// The set algebra of `distinctCountThetaSketch`, such as `SET_DIFF($1, SET_UNION($2, $3))`, over arrays.
import { SoleraError } from "../../errors/errors.ts";
import type { Expression } from "../../plan/expression.ts";
import { canonicalName, type Resolver } from "../declare.ts";

const OPERATIONS = new Map([
  ["setunion", "arrayUnion"],
  ["setintersect", "arrayIntersect"],
  ["setdiff", "arrayExcept"],
]);
const TOKENS_MAX = 1000;

/** `$n` stands for `sets[n]`, which is built only if it is used. */
export function evaluateSetExpression(
  text: string,
  sets: readonly (() => Expression)[],
  resolver: Resolver,
): Expression {
  const tokens: string[] = text.match(/\$\d+|\w+|\S/g) ?? [];
  const fail = (expected: string): never => {
    throw new SoleraError("validation", `Expected ${expected} in the set expression '${text}'.`);
  };
  if (tokens.length > TOKENS_MAX) fail(`at most ${TOKENS_MAX} tokens`);

  function readSet(): Expression {
    const token = tokens.shift() ?? "";
    if (/^\$\d/.test(token)) return (sets[Number(token.slice(1))] ?? fail(`$0 to $${sets.length - 1}`))();
    const operation = OPERATIONS.get(canonicalName(token)) ?? fail("$1, SET_UNION, SET_INTERSECT or SET_DIFF");
    if (tokens.shift() !== "(") fail(`( after ${token}`);
    let result = readSet();
    while (tokens[0] === ",") {
      tokens.shift();
      result = resolver.apply(operation, result, readSet());
    }
    return tokens.shift() === ")" ? result : fail(")");
  }

  const result = readSet();
  return tokens.length === 0 ? result : fail("nothing more");
}
