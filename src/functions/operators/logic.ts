// Boolean operators, tests for NULL, and choices among values.
import { BOOLEAN, NULL } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { allOf, anyOf, call, type Expression, literal } from "../../plan/expression.ts";
import { unify } from "../coerce.ts";
import { type Functions, type Resolver, scalar } from "../declare.ts";

export const logic: Functions = {
  and: scalar({
    summary: "`a AND b`. False if any condition is, else NULL if any is.",
    parameters: { conditions: "...BOOLEAN" },
    example: ["NULL AND 1 > 2", false],
    expand: allOf,
  }),
  or: scalar({
    summary: "`a OR b`. True if any condition is, else NULL if any is.",
    parameters: { conditions: "...BOOLEAN" },
    example: ["NULL OR 1 < 2", true],
    expand: anyOf,
  }),
  not: scalar({
    summary: "`NOT a`.",
    parameters: { condition: "BOOLEAN" },
    example: ["NOT 1 > 2", true],
    expand: (inputs) => call("not", BOOLEAN, inputs),
  }),
  isNull: scalar({
    summary: "`a IS NULL`.",
    parameters: { value: "ANY" },
    example: ["NULL IS NULL", true],
    expand: (inputs) => call("isNull", BOOLEAN, inputs),
  }),
  isNotNull: scalar({
    summary: "`a IS NOT NULL`.",
    parameters: { value: "ANY" },
    example: ["isNotNull(1)", true],
    expand: ([value], { apply }) => apply("not", apply("isNull", value)),
  }),
  case: scalar({
    summary: "`CASE`, as condition, result, ..., otherwise. Only the result that is chosen is computed.",
    aliases: ["caseWhen", "if", "iff"],
    parameters: { condition: "BOOLEAN", result: "ANY", more: "...ANY?" },
    example: ["caseWhen(1 > 2, 'a', 2 > 1, 'b', 'c')", "b"],
    expand: choose,
  }),
  coalesce: scalar({
    summary: "The first value that is not NULL.",
    aliases: ["ifNull", "nvl"],
    parameters: { values: "...T" },
    example: ["coalesce(NULL, 2, 3)", 2],
    expand: (values) => (values.length === 1 ? values[0] : call("coalesce", values[0].type, values)),
  }),
  nullIf: scalar({
    summary: "NULL if `value` equals `other`, else `value`.",
    parameters: { value: "ANY", other: "ANY" },
    example: ["nullIf(2, 2)", null],
    expand: ([value, other], { apply }) => apply("case", apply("equals", value, other), literal(NULL, null), value),
  }),
};

function choose(given: readonly Expression[], { cast, context }: Resolver): Expression {
  const inputs = given.length % 2 === 0 ? [...given, literal(NULL, null)] : given;
  const isResult = (index: number) => index % 2 === 1 || index === inputs.length - 1;
  const results = unify(
    inputs.filter((_, index) => isResult(index)),
    context,
  );
  const typed = inputs.map((input, index) => {
    if (isResult(index)) return results[index >> 1];
    if (input.type.name === "BOOLEAN" || input.type.name === "NULL") return cast(input, BOOLEAN);
    throw new SoleraError("validation", `A condition of CASE must be BOOLEAN, not ${input.type.name}.`);
  });
  return call("case", results[0].type, typed);
}
