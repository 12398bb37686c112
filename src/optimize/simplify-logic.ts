// Simplifications of AND, OR and NOT. All hold in three-valued logic, so they apply outside filters too.

import { arrayOf, BOOLEAN, sameType, type Value } from "../columns/types.ts";
import { isVolatile } from "../expressions/core.ts";
import { isCall, isLiteral, predicate } from "../plan/build.ts";
import { OPPOSITES } from "../plan/comparisons.ts";
import { allOf, anyOf, type Call, conjunctsOf, type Expression, literal } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import { canFail, distinctTerms, listOf } from "./expression-facts.ts";

/**
 * NOT NOT a     =>  a
 * NOT a < b     =>  a >= b
 * NOT (a OR b)  =>  NOT a AND NOT b, and likewise for AND
 */
export function pushNegation(call: Call): Expression {
  const [input] = call.inputs;
  if (call.name !== "not" || input.kind !== "call") return call;
  if (input.name === "not") return input.inputs[0];
  if (input.name === "or") return allOf(input.inputs.map((term) => predicate("not", term)));
  if (input.name === "and") return anyOf(input.inputs.map((term) => predicate("not", term)));
  const opposite = OPPOSITES[input.name];
  return opposite ? { ...input, name: opposite } : call;
}

/**
 * a AND (b AND a) AND TRUE  =>  a AND b
 * a AND FALSE               =>  FALSE, and likewise for OR
 */
export function flattenLogic(call: Call): Expression {
  if (call.name !== "and" && call.name !== "or") return call;
  const decisive = call.name === "or";
  const name = call.name;
  const flat = call.inputs.flatMap((term) => (isCall(term, name) ? term.inputs : term));
  if (flat.some((term) => isLiteral(term, decisive))) return literal(BOOLEAN, decisive);
  const open = flat.filter((term) => !isLiteral(term, !decisive));
  const terms = distinctTerms(open);
  if (terms.length === call.inputs.length && terms.every((term, index) => term === call.inputs[index])) return call;
  return decisive ? anyOf(terms) : allOf(terms);
}

type Membership = Readonly<{ subject: Expression; values(): readonly Value[] }>;

/**
 * x = 1 OR x IN (2, 3)         =>  x IN (1, 2, 3)
 * x <> 1 AND x NOT IN (2, 3)   =>  x NOT IN (1, 2, 3)
 */
export function mergeEqualities(call: Call): Expression {
  if (call.name !== "and" && call.name !== "or") return call;
  const isNegated = call.name === "and";
  const groups = new Map<string | number, { term: Expression; members: Membership[] }>();
  call.inputs.forEach((term, index) => {
    const member = membershipOf(isNegated ? pushNegation(predicate("not", term)) : term);
    const key = member && !isVolatile(term) ? expressionKey(member.subject) : index;
    groups.getOrInsertComputed(key, () => ({ term, members: [] })).members.push(...(member ? [member] : []));
  });
  if (groups.size === call.inputs.length) return call;
  const terms = [...groups.values()].map(({ term, members }) => {
    if (members.length < 2) return term;
    const [{ subject }] = members;
    const values = members.flatMap((member) => member.values());
    const test = predicate("in", subject, literal(arrayOf(subject.type), values));
    return isNegated ? predicate("not", test) : test;
  });
  return isNegated ? allOf(terms) : anyOf(terms);
}

function membershipOf(term: Expression): Membership | undefined {
  if (term.kind !== "call") return undefined;
  const [subject, other] = term.inputs;
  if (term.name === "in") {
    const values = listOf(term);
    return values && { subject, values: () => values };
  }
  const isPlain = term.name === "equals" && other.kind === "literal" && sameType(subject.type, other.type);
  return isPlain && subject.type.name !== "ARRAY" ? { subject, values: () => [other.value] } : undefined;
}

/**
 * (a AND b) OR (a AND c)  =>  a AND (b OR c)
 *
 * Not when `a` can fail, since it would then run ahead of its guards.
 */
export function factorDisjunction(call: Call): Expression {
  if (call.name !== "or") return call;
  const branches = call.inputs.map(conjunctsOf);
  let common = branches[0].filter((term) => !canFail(term) && !isVolatile(term));
  for (const branch of branches) {
    const keys = new Set(branch.map(termKey));
    common = common.filter((term) => keys.has(termKey(term)));
    if (common.length === 0) return call;
  }
  const commonKeys = new Set(common.map(termKey));
  const rests = branches.map((branch) => branch.filter((term) => !commonKeys.has(termKey(term))));
  return allOf(rests.some((rest) => rest.length === 0) ? common : [...common, anyOf(rests.map(allOf))]);
}

/** The same for `a = b` and `b = a`. */
function termKey(term: Expression): string {
  return isCall(term, "equals") ? term.inputs.map(expressionKey).sort().join("=") : expressionKey(term);
}
