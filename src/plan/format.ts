// A plan as text for people: one node a line, with its inputs indented below it.
import { type DataType, typeText, type Value } from "../columns/types.ts";
import type { Column, ColumnId, Expression } from "./expression.ts";
import {
  type AggregateCall,
  columnsOf,
  type Frame,
  type FrameBound,
  inputsOf,
  type Join,
  type Limit,
  type Output,
  type Plan,
  type Sort,
  type SortKey,
  type Window,
  type WindowCall,
} from "./plan.ts";

type Namer = (column: Column) => string;

/** Longer lists are cut short, so that an IN of thousands of values stays one line. */
const LIST_ITEMS_MAX = 12;

/** `annotate` adds a remark to a node's line. A shared subplan is listed at its first use only. */
export function formatPlan(plan: Plan, annotate?: (plan: Plan) => string | undefined): string {
  const nodes = listNodes(plan);
  const name = uniqueNames(nodes.map(({ node }) => node));
  const lines = nodes.map(({ node, depth }) => {
    const rows = node.estimatedRows === undefined ? undefined : `~${counted(Math.round(node.estimatedRows), "row")}`;
    const remarks = [rows, annotate?.(node)].filter(Boolean).join(", ");
    return "  ".repeat(depth) + describe(node, name) + (remarks && `  (${remarks})`);
  });
  return lines.join("\n");
}

function listNodes(plan: Plan): { node: Plan; depth: number }[] {
  const nodes: { node: Plan; depth: number }[] = [];
  const sharedIds = new Set<number>();
  const visit = (node: Plan, depth: number): void => {
    nodes.push({ node, depth });
    if (node.kind === "shared") {
      // Once the plan is cut into stages, a use has no input of its own.
      if (sharedIds.has(node.sharedId) || (node.input.kind === "values" && node.input.columns.length === 0)) return;
      sharedIds.add(node.sharedId);
    }
    for (const input of inputsOf(node)) visit(input, depth + 1);
  };
  visit(plan, 0);
  return nodes;
}

/** Columns of one name are told apart as `name`, `name#2` and so on. */
function uniqueNames(nodes: readonly Plan[]): Namer {
  const names = new Map<ColumnId, string>();
  const useCounts = new Map<string, number>();
  const name: Namer = (column) =>
    names.getOrInsertComputed(column.id, () => {
      const useCount = (useCounts.get(column.name) ?? 0) + 1;
      useCounts.set(column.name, useCount);
      return useCount === 1 ? column.name : `${column.name}#${useCount}`;
    });
  // Table columns get first pick of the plain names.
  for (const node of nodes) if (node.kind === "scan") node.columns.forEach(name);
  return name;
}

function describe(plan: Plan, name: Namer): string {
  const outputs = (list: readonly Output[]): string => list.map((output) => formatOutput(output, name)).join(", ");
  const columns = (): string => `[${columnsOf(plan).map(name).join(", ")}]`;
  switch (plan.kind) {
    case "scan":
      return `scan ${plan.table} ${columns()}`;
    case "values":
      return `values ${columns()}, ${counted(plan.rows.length, "row")}`;
    case "filter":
      return `filter ${formatExpression(plan.condition, name)}`;
    case "project":
      return words("project", outputs(plan.outputs));
    case "join":
      return describeJoin(plan, name);
    case "aggregate":
      return words("aggregate", formatCalls(plan.calls, name), plan.keys.length > 0 && `by ${outputs(plan.keys)}`);
    case "window":
      return describeWindow(plan, name);
    case "sort":
      return words("sort", formatOrder(plan.keys, name), formatRange(plan));
    case "limit":
      return formatRange(plan) || "limit all";
    case "union":
      return `union all ${columns()}`;
    case "unnest":
      return words(
        plan.outer ? "outer unnest" : "unnest",
        outputs(plan.arrays),
        plan.ordinality && `with ordinality ${name(plan.ordinality)}`,
      );
    case "shared":
      return `shared ${plan.sharedId} ${columns()}`;
  }
}

function describeJoin(join: Join, name: Namer): string {
  const keys = join.keys.map(({ left, right, nullsEqual }) => {
    const { symbol, precedence } = operators[nullsEqual ? "isNotDistinctFrom" : "equals"];
    return `${formatOperand(left, name, precedence)} ${symbol} ${formatOperand(right, name, precedence)}`;
  });
  const strategy = keys.length === 0 ? "nested loop" : join.hints?.join_strategy === "lookup" ? "lookup" : "hash";
  return words(
    `${join.type} join`,
    `[${join.nullAware ? "null-aware " : ""}${strategy}, build ${join.build ?? "right"}]`,
    join.mark && name(join.mark),
    keys.length > 0 && `on ${keys.join(" AND ")}`,
    join.condition && `where ${formatExpression(join.condition, name)}`,
    join.comparison && `comparing ${formatExpression(join.comparison, name)}`,
  );
}

function describeWindow({ calls, partitionBy, orderBy }: Window, name: Namer): string {
  return words(
    "window",
    formatCalls(calls, name),
    partitionBy.length > 0 && `partition by ${formatList(partitionBy, name)}`,
    orderBy.length > 0 && `order by ${formatOrder(orderBy, name)}`,
  );
}

function formatCalls(calls: readonly (AggregateCall | WindowCall)[], name: Namer): string {
  const texts = calls.map((call) =>
    words(
      `${name(call.column)} = ${call.name}(${call.distinct ? "DISTINCT " : ""}${formatList(call.inputs, name)})`,
      call.filter && `FILTER (${formatExpression(call.filter, name)})`,
      "frame" in call && formatFrame(call.frame),
    ),
  );
  return texts.join(", ");
}

/** Nothing for SQL's default frame. */
function formatFrame({ unit, start, end, exclude }: Frame): string {
  if (unit === "range" && start.kind === "unbounded" && end.kind === "current" && exclude === "noOthers") return "";
  const bound = (edge: FrameBound): string => ("offset" in edge ? `${edge.offset} ${edge.kind}` : edge.kind);
  return words(`${unit} from ${bound(start)} to ${bound(end)}`, exclude !== "noOthers" && `exclude ${exclude}`);
}

export function formatOrder(keys: readonly SortKey[], name: Namer): string {
  const texts = keys.map(({ expression, descending, nullsFirst }) =>
    words(
      formatExpression(expression, name),
      descending && "DESC",
      nullsFirst !== descending && (nullsFirst ? "NULLS FIRST" : "NULLS LAST"),
    ),
  );
  return texts.join(", ");
}

function formatRange({ limit, offset }: Sort | Limit): string {
  return words(limit !== undefined && `limit ${limit}`, offset > 0 && `offset ${offset}`);
}

function formatOutput({ column, expression }: Output, name: Namer): string {
  if (expression.kind === "column" && expression.id === column.id) return name(column);
  const text = formatOperand(expression, name, COMPARISON);
  return `${name(column)} = ${text}`;
}

const NEGATION = 3;
const COMPARISON = 4;

const operators: Readonly<Record<string, { symbol: string; precedence: number }>> = {
  or: { symbol: "OR", precedence: 1 },
  and: { symbol: "AND", precedence: 2 },
  equals: { symbol: "=", precedence: COMPARISON },
  notEquals: { symbol: "<>", precedence: COMPARISON },
  less: { symbol: "<", precedence: COMPARISON },
  lessOrEqual: { symbol: "<=", precedence: COMPARISON },
  greater: { symbol: ">", precedence: COMPARISON },
  greaterOrEqual: { symbol: ">=", precedence: COMPARISON },
  isNotDistinctFrom: { symbol: "IS NOT DISTINCT FROM", precedence: COMPARISON },
  in: { symbol: "IN", precedence: COMPARISON },
  plus: { symbol: "+", precedence: 5 },
  minus: { symbol: "-", precedence: 5 },
  times: { symbol: "*", precedence: 6 },
  divide: { symbol: "/", precedence: 6 },
  mod: { symbol: "%", precedence: 6 },
};

export function formatExpression(expression: Expression, name: Namer = (column) => column.name): string {
  return formatOperand(expression, name, 0);
}

/** In parentheses, unless it binds tighter than `outerPrecedence`. */
function formatOperand(expression: Expression, name: Namer, outerPrecedence: number): string {
  if (expression.kind === "column") return name(expression);
  if (expression.kind === "literal") return formatValue(expression.value, expression.type);
  const { inputs } = expression;
  const enclosed = (text: string, precedence: number): string => (precedence > outerPrecedence ? text : `(${text})`);
  if (Object.hasOwn(operators, expression.name)) {
    const { symbol, precedence } = operators[expression.name];
    const operands = inputs.map((input) => formatOperand(input, name, precedence));
    return enclosed(operands.join(` ${symbol} `), precedence);
  }
  switch (expression.name) {
    case "not":
      return enclosed(`NOT ${formatOperand(inputs[0], name, COMPARISON)}`, NEGATION);
    case "isNull":
      return enclosed(`${formatOperand(inputs[0], name, COMPARISON)} IS NULL`, COMPARISON);
    case "convert":
      return `CAST(${formatExpression(inputs[0], name)} AS ${typeText(expression.type)})`;
    case "case": {
      const keyword = (index: number): string => (index === inputs.length - 1 ? "ELSE" : index % 2 ? "THEN" : "WHEN");
      return `CASE ${inputs.map((input, index) => `${keyword(index)} ${formatExpression(input, name)}`).join(" ")} END`;
    }
    default:
      return `${expression.name}(${formatList(inputs, name)})`;
  }
}

function formatList(expressions: readonly Expression[], name: Namer): string {
  return expressions.map((expression) => formatExpression(expression, name)).join(", ");
}

function formatValue(value: Value, type: DataType): string {
  if (value === null || typeof value === "boolean") return String(value).toUpperCase();
  if (value instanceof Uint8Array) return `X'${value.toHex()}'`;
  if (value instanceof Map) return `MAP of ${counted(value.size, "key")}`;
  if (Array.isArray(value) && type.name === "ARRAY") {
    const items = value.slice(0, LIST_ITEMS_MAX).map((item) => formatValue(item, type.element));
    if (value.length > items.length) items.push(`and ${value.length - items.length} more`);
    return `[${items.join(", ")}]`;
  }
  const time = type.name === "TIMESTAMP" ? new Date(Number(value)).toJSON() : null;
  if (time) return `TIMESTAMP '${time.replace("T", " ").replace(/(\.000)?Z$/, "")}'`;
  if (typeof value !== "string" || type.name === "BIG_DECIMAL") return String(value);
  return `'${value.replaceAll("'", "''").replaceAll("\n", "\\n")}'`;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function words(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}
