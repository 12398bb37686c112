// The syntax tree: what a statement says, with where it says it, before any name or type is known.
import type { Span } from "../errors/errors.ts";

type Node<Kind extends string, Fields = unknown> = Readonly<{ kind: Kind; span: Span } & Fields>;

export type Name = Readonly<{ text: string; span: Span }>;

export type Statement = Readonly<{
  text: string;
  /** From SET and OPTION. Later pairs win. */
  options: readonly (readonly [string, string])[];
  /** How many values its `?` or `$1` need. */
  parameterCount: number;
  explain?: "plan" | "implementation" | "analyze";
  body: Query | Node<"showTables"> | Node<"describe", { table: readonly Name[] }>;
}>;

export type Query = Node<
  "query",
  {
    definitions: readonly Definition[];
    body: QueryBody;
    orderBy: readonly Ordering[];
    limit?: Term;
    offset?: Term;
    keepsTies?: boolean;
  }
>;

/** One `name AS (query)` of a WITH clause. */
export type Definition = Readonly<{ alias: Alias; query: Query }>;

export type QueryBody = Query | Select | SetOperation | ValuesList;

/** A chain of one operator is one node, however long it is. */
export type SetOperation = Node<
  "setOperation",
  { operator: "UNION" | "INTERSECT" | "EXCEPT"; all: boolean; inputs: readonly QueryBody[] }
>;

export type ValuesList = Node<"values", { rows: readonly (readonly Term[])[] }>;

export type Select = Node<
  "select",
  {
    hints: readonly Hint[];
    distinct: boolean;
    distinctOn: readonly Term[];
    items: readonly SelectItem[];
    from?: Source;
    where?: Term;
    groupBy?: readonly Grouping[] | "all";
    having?: Term;
    windows: readonly Readonly<{ name: Name; window: WindowSpecification }>[];
    qualify?: Term;
  }
>;

export type SelectItem = Readonly<{ term: Term; alias?: Name }>;

export type Hint = Readonly<{ name: string; options: Readonly<Record<string, string>> }>;

/** A `row` term stands for several keys that come and go together. */
export type Grouping = Term | Node<"rollup" | "cube" | "sets", { items: readonly Grouping[] }>;

export type Ordering = Readonly<{ term: Term; descending: boolean; nullsFirst: boolean }>;

export type Alias = Readonly<{ name: Name; columns: readonly Name[] }>;

export type Source = TableSource | DerivedSource | UnnestSource | JoinSource;
type TableSource = Node<"table", { name: readonly Name[]; alias?: Alias; hints: readonly Hint[] }>;
export type DerivedSource = Node<"derived", { query: Query; isLateral: boolean; alias?: Alias }>;
export type UnnestSource = Node<"unnest", { arrays: readonly Term[]; hasOrdinality: boolean; alias?: Alias }>;

export type JoinSource = Node<
  "join",
  {
    type: "inner" | "left" | "right" | "full" | "semi" | "anti";
    left: Source;
    right: Source;
    on?: Term;
    using?: readonly Name[] | "natural";
    /** The MATCH_CONDITION of an ASOF join. */
    match?: Term;
  }
>;

/** An expression as written. */
export type Term =
  | NameTerm
  | Node<"star", { qualifier: readonly Name[]; excluded: readonly Term[] }>
  /** Of ORDER BY ALL. */
  | Node<"all">
  /** The binder expands a star into these: each is a column of FROM, by its position. */
  | Node<"field", { index: number }>
  /** With `tokenStart`, the text is that token's, but for a minus sign. Without, the parser has made it up. */
  | Node<"number" | "string" | "bytes", { text: string; tokenStart?: number }>
  /** From 0. */
  | Node<"parameter", { index: number }>
  | Node<"truth", { value: boolean | null }>
  | IntervalTerm
  | OperatorTerm
  | CallTerm
  | Node<"cast", { input: Term; type: TypeName; isTried?: boolean }>
  | Node<"row", { inputs: readonly Term[] }>
  | Node<"subquery" | "exists", { query: Query }>
  | AnyTerm;

export type NameTerm = Node<"name", { parts: readonly Name[] }>;

export type IntervalTerm = Node<"interval", { parts: readonly Readonly<{ count: Term; unit: string }>[] }>;

/**
 * `name` is that of a scalar function, or one that the binder lowers: `between`, `isTrue`, `floorTo` and their kin, and
 * `caseOf` (value, candidate, result, ..., otherwise). Chains of AND and of OR are flat.
 */
export type OperatorTerm = Node<"operator", { name: string; inputs: readonly Term[] }>;

export type CallTerm = Node<
  "call",
  {
    name: Name;
    /** In lower case and without underscores, as functions are looked up. */
    key: string;
    inputs: readonly Term[];
    distinct: boolean;
    orderBy: readonly Ordering[];
    filter?: Term;
    ignoresNulls?: boolean;
    over?: WindowSpecification;
  }
>;

/** `input comparison ANY (query)`. IN and ALL are written with it. */
export type AnyTerm = Node<"any", { comparison: string; input: Term; query: Query }>;

export type TypeName = Readonly<{ name: string; parameters: readonly number[]; isArray: boolean }>;

export type WindowSpecification = Readonly<{
  base?: Name;
  partitionBy: readonly Term[];
  orderBy: readonly Ordering[];
  frame?: FrameClause;
}>;

export type FrameClause = Readonly<{
  span: Span;
  unit: "rows" | "range" | "groups";
  start: BoundClause;
  end: BoundClause;
  exclude: "noOthers" | "currentRow" | "group" | "ties";
}>;

/** Without an offset, `preceding` and `following` are unbounded. */
export type BoundClause = Readonly<{ side: "preceding" | "current" | "following"; offset?: Term }>;

/** The terms directly inside `term`, leaving out those of a subquery. */
export function termsIn(term: Term): readonly Term[] {
  switch (term.kind) {
    case "operator":
    case "row":
      return term.inputs;
    case "cast":
    case "any":
      return [term.input];
    case "interval":
      return term.parts.map((part) => part.count);
    case "call": {
      const orderings = [...term.orderBy, ...(term.over?.orderBy ?? [])].map((ordering) => ordering.term);
      return [...term.inputs, ...orderings, ...(term.over?.partitionBy ?? []), ...(term.filter ? [term.filter] : [])];
    }
    default:
      return [];
  }
}

export function someTerm(term: Term, test: (term: Term) => boolean): boolean {
  return test(term) || termsIn(term).some((inner) => someTerm(inner, test));
}

/** `term` and every term within it. */
export function allTerms(term: Term, found: Term[] = []): Term[] {
  found.push(term);
  for (const inner of termsIn(term)) allTerms(inner, found);
  return found;
}

export function operator(name: string, inputs: readonly Term[], span: Span): OperatorTerm {
  return { kind: "operator", name, inputs, span };
}

/** The terms that must all hold for `term` to hold. */
export function conjunctTerms(term: Term): readonly Term[] {
  return term.kind === "operator" && term.name === "and" ? term.inputs.flatMap(conjunctTerms) : [term];
}
