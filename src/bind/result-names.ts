// Names the results that have no alias, as each dialect does.
import { isAggregate } from "../functions/aggregate/resolve.ts";
import type { CallTerm, OperatorTerm, Term } from "../sql/syntax.ts";
import { findField } from "./columns.ts";
import type { Scope } from "./scope.ts";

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

export function nameOf(term: Term, position: number, scope: Scope): string {
  if (scope.binder.dialect.columnNames === "call" || term.kind === "field") return callText(term, scope);
  return term.kind === "name" ? term.parts[term.parts.length - 1].text : `EXPR$${position}`;
}

function callText(term: Term, scope: Scope): string {
  switch (term.kind) {
    case "name":
    case "field":
      return findField(term, scope)?.field.name ?? (term.kind === "name" ? term.parts[term.parts.length - 1].text : "");
    case "number":
      return `'${numberText(term.text)}'`;
    case "string":
    case "bytes":
      return `'${term.text}'`;
    case "truth":
      return `'${term.value}'`;
    case "star":
      return "*";
    case "cast":
      return `cast(${callText(term.input, scope)},'${TYPE_NAMES[term.type.name] ?? term.type.name}')`;
    case "operator":
      return operatorText(term, scope);
    case "call":
      return isAggregate(term.key) ? aggregateText(term, scope) : listText(term.key, term.inputs, scope);
    default:
      return scope.binder.text.slice(term.span.start, term.span.end);
  }
}

function operatorText({ name, inputs }: OperatorTerm, scope: Scope): string {
  const [first] = inputs;
  if (name === "not" && first.kind === "operator" && NEGATED_NAMES[first.name]) {
    return listText(NEGATED_NAMES[first.name], first.inputs, scope);
  }
  return listText(OPERATOR_NAMES[name] ?? name.toLowerCase(), inputs, scope);
}

function aggregateText({ key, inputs, distinct, filter }: CallTerm, scope: Scope): string {
  const suffix = filter ? ` FILTER(WHERE ${callText(filter, scope)})` : "";
  if (key === "count" && !distinct && scope.binder.context.settings.nullHandling === false) return `count(*)${suffix}`;
  const [first, second] = inputs;
  if (key.startsWith("percentile") && second?.kind === "number") {
    return `${key}(${callText(first, scope)}, ${doubleText(Number(second.text))})${suffix}`;
  }
  const shown = inputs.filter((input, index) => index === 0 || !["number", "string", "truth"].includes(input.kind));
  return listText((distinct && DISTINCT_NAMES[key]) || key, shown, scope) + suffix;
}

function listText(name: string, inputs: readonly Term[], scope: Scope): string {
  return `${name}(${inputs.map((input) => callText(input, scope)).join()})`;
}

function numberText(text: string): string {
  return /^-?\d+$/.test(text) ? text : doubleText(Number(text));
}

function doubleText(value: number): string {
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}
