// Names the results that have no alias, as each dialect does.

import { kindOf } from "../columns/types.ts";
import { isAggregate } from "../functions/aggregate/resolve.ts";
import { formatFloating } from "../functions/casts/text.ts";
import { resolverOf } from "../functions/scalar.ts";
import { allTerms, type CallTerm, type OperatorTerm, operator, someTerm, type Term } from "../sql/syntax.ts";
import { isRowWise } from "./calls.ts";
import { findField } from "./columns.ts";
import type { Scope } from "./scope.ts";
import { bindTerm } from "./terms.ts";

/** Pinot's names for operators, where they are not just ours in lower case. */
const OPERATOR_NAMES: Readonly<Record<string, string>> = {
  notEquals: "not_equals",
  less: "less_than",
  lessOrEqual: "less_than_or_equal",
  greater: "greater_than",
  greaterOrEqual: "greater_than_or_equal",
  isNull: "is_null",
  isNotDistinctFrom: "is_not_distinct_from",
  isTrue: "is_true",
  isFalse: "is_false",
  concatenate: "concat",
  arrayOf: "arrayvalueconstructor",
};

const NEGATED_NAMES: Readonly<Record<string, string>> = {
  isNull: "is_not_null",
  isNotDistinctFrom: "is_distinct_from",
  isTrue: "is_not_true",
  isFalse: "is_not_false",
  in: "not_in",
};

const DISTINCT_NAMES: Readonly<Record<string, string>> = {
  count: "distinctcount",
  sum: "distinctsum",
  avg: "distinctavg",
};

const TYPE_NAMES: Readonly<Record<string, string>> = { BIG_DECIMAL: "DECIMAL", INT: "INTEGER" };

const COMPARISON_SIGNS: Readonly<Record<string, string>> = {
  equals: "=",
  notEquals: "!=",
  less: "<",
  lessOrEqual: "<=",
  greater: ">",
  greaterOrEqual: ">=",
};

export function nameOf(term: Term, position: number, scope: Scope): string {
  if (scope.binder.dialect.columnNames === "position" && term.kind !== "field") {
    return term.kind === "name" ? term.parts[term.parts.length - 1].text : `EXPR$${position}`;
  }
  // Without FROM, only text is quoted.
  const bare =
    scope.fields.items.length === 0 && term.kind !== "string"
      ? (literalText(term) ?? foldedText(term, scope))
      : undefined;
  return bare ?? callText(term, scope);
}

function literalText(term: Term): string | undefined {
  if (term.kind === "number") return /^-?\d+$/.test(term.text) ? term.text : formatFloating(Number(term.text));
  if (term.kind === "string" || term.kind === "bytes") return term.text;
  if (term.kind === "truth") return String(term.value);
  if (term.kind !== "operator" || term.name !== "arrayOf") return undefined;
  const items = term.inputs.map(literalText);
  return items.includes(undefined) ? undefined : `[${items.join(", ")}]`;
}

/** Pinot computes what is constant before it names anything. */
function foldedText(term: Term, scope: Scope): string | undefined {
  const varies = (inner: Term) => "query" in inner || ["name", "field", "star"].includes(inner.kind);
  if (someTerm(term, varies) || !isRowWise(term)) return undefined;
  const folded = resolverOf(scope.binder.context).fold(bindTerm(term, scope));
  if (folded.kind !== "literal" || (typeof folded.value === "object" && folded.value !== null)) return undefined;
  const isWhole = (inner: Term) =>
    inner.kind === "operator"
      ? ["plus", "minus", "times"].includes(inner.name)
      : /^-?\d+$/.test(literalText(inner) ?? "");
  const isFloating = kindOf(folded.type) === "double" && folded.value !== null && !allTerms(term).every(isWhole);
  return isFloating ? formatFloating(Number(folded.value)) : String(folded.value);
}

function callText(term: Term, scope: Scope): string {
  const literal = literalText(term) ?? foldedText(term, scope);
  if (literal !== undefined) return `'${literal}'`;
  switch (term.kind) {
    case "name":
    case "field":
      return findField(term, scope)?.field.name ?? (term.kind === "name" ? term.parts[term.parts.length - 1].text : "");
    case "star":
      return "*";
    case "cast":
      return `cast(${callText(term.input, scope)},'${TYPE_NAMES[term.type.name] ?? term.type.name}')`;
    case "operator":
      return operatorText(term, scope);
    case "call":
      return isAggregate(term.key) ? aggregateText(term, scope) : functionText(term, scope);
    default:
      return scope.binder.textOf(term.span);
  }
}

function operatorText({ name, inputs, span }: OperatorTerm, scope: Scope): string {
  const [first, ...rest] = inputs;
  if (name === "not" && first.kind === "operator" && NEGATED_NAMES[first.name]) {
    return listText(NEGATED_NAMES[first.name], first.inputs, scope);
  }
  if (name !== "caseOf" || first.kind !== "name")
    return listText(OPERATOR_NAMES[name] ?? name.toLowerCase(), inputs, scope);
  const isCandidate = (index: number) => index % 2 === 0 && index < rest.length - 1;
  const branches = rest.map((input, index) => (isCandidate(index) ? operator("equals", [first, input], span) : input));
  return listText("case", branches, scope);
}

function functionText({ key, inputs }: CallTerm, scope: Scope): string {
  if (key === "trim" && inputs.length === 1) return `trim('BOTH',' ',${callText(inputs[0], scope)})`;
  return listText(key, inputs, scope);
}

function aggregateText(term: CallTerm, scope: Scope): string {
  const text = unfilteredText(term, scope);
  return term.filter ? `${text} FILTER(WHERE ${filterText(term.filter, scope)})` : text;
}

function unfilteredText({ key, inputs, distinct }: CallTerm, scope: Scope): string {
  const [first, second, ...rest] = inputs;
  if (key === "count" && !distinct && first) {
    if (scope.binder.context.settings.nullHandling === false || first.kind === "number") return "count(*)";
  }
  if (key.startsWith("percentile") && second?.kind === "number") {
    const parts = [callText(first, scope), formatFloating(Number(second.text)), ...rest.map(literalText)];
    return `${key}(${parts.join(", ")})`;
  }
  const shown = inputs.filter(
    (input, index) => index === 0 || key.endsWith("withtime") || literalText(input) === undefined,
  );
  return listText((distinct && DISTINCT_NAMES[key]) || key, shown, scope);
}

/** A filter is written as SQL, not as calls. */
function filterText(term: Term, scope: Scope): string {
  if (term.kind === "name") return `${callText(term, scope)} = 'true'`;
  if (term.kind !== "operator") return callText(term, scope);
  const { name, inputs } = term;
  if (name === "and" || name === "or") {
    return `(${inputs.map((input) => filterText(input, scope)).join(` ${name.toUpperCase()} `)})`;
  }
  if (name === "not") return testText(inputs[0], "NOT ", scope) ?? `(NOT ${filterText(inputs[0], scope)})`;
  if (name !== "between" && !COMPARISON_SIGNS[name]) return testText(term, "", scope) ?? callText(term, scope);
  const [value, bound, high] = inputs.map((input) => callText(input, scope));
  return name === "between" ? `${value} BETWEEN ${bound} AND ${high}` : `${value} ${COMPARISON_SIGNS[name]} ${bound}`;
}

/** The tests that hold their NOT inside. */
function testText(term: Term, negation: string, scope: Scope): string | undefined {
  if (term.kind !== "operator" || (term.name !== "in" && term.name !== "isNull")) return undefined;
  const [value, ...items] = term.inputs.map((input) => callText(input, scope));
  return term.name === "in" ? `${value} ${negation}IN (${items.join()})` : `${value} IS ${negation}NULL`;
}

function listText(name: string, inputs: readonly Term[], scope: Scope): string {
  return `${name}(${inputs.map((input) => callText(input, scope)).join()})`;
}
