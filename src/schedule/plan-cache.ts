// Keeps a lead's recent plans, so that an application's statements are planned once, whatever their constants are.
import { bind } from "../bind/bind.ts";
import { Blanks, type Constants } from "../bind/blanks.ts";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { SoleraError } from "../errors/errors.ts";
import { optimize } from "../optimize/optimize.ts";
import { ColumnIds, literal } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import type { PlanningContext, Query } from "../plan/query.ts";
import { parse } from "../sql/parse.ts";
import { shapeOfStatement } from "../sql/shape.ts";
import type { Statement } from "../sql/syntax.ts";
import type { QueryRequest } from "./engine-api.ts";
import { PlanTemplate } from "./plan-template.ts";

const SHAPES_MAX = 256;
const TEMPLATES_PER_SHAPE_MAX = 8;
/** Longer statements are generated ones that rarely repeat, and their plans are large. */
const SQL_LENGTH_MAX = 2 ** 14;

type Keeping = Readonly<{ options: Statement["options"]; ids: ColumnIds }>;
type Kept<Thing> = Keeping & Readonly<{ plan: Thing }>;

/** What is known of the statements of one shape under one set of settings. */
type Shape = {
  /** The last one that had a plan of its own. */
  exact?: Kept<Query> & Readonly<{ text: string }>;
  /** Newest first. */
  templates: Kept<PlanTemplate>[];
  /** Templates tried since one was last of use. Making them is given up where planning reads what varies. */
  missCount: number;
};

/** A plan rests on one snapshot's names and statistics, and goes when that does. Least recently used first. */
const shapes = new WeakMap<CatalogSnapshot, Map<string, Shape>>();

/** One request's way to its plan. */
export class Planner {
  /** The statement's own, which its context must have. */
  readonly options: Statement["options"];
  private readonly shape: Shape;
  private readonly constants: Constants;
  private readonly text: string;
  private readonly templates: readonly Kept<PlanTemplate>[];
  private statement: Statement | undefined;

  /** Requests with one `settingsKey` must have the same settings. */
  constructor(
    private readonly request: Pick<QueryRequest, "sql" | "parameters" | "explains">,
    settingsKey: string,
    catalog: CatalogSnapshot,
  ) {
    const { sql, parameters = [], explains } = request;
    const written = explains || sql.length > SQL_LENGTH_MAX ? undefined : shapeOfStatement(sql);
    const unknown = { templates: [], missCount: 0 };
    this.shape = written ? recall(catalog, `${parameters.length}${settingsKey}${written.text}`, unknown) : unknown;
    this.constants = { tokens: written?.constants ?? [], parameters };
    this.text = parameters.map(({ type, value }) => `${expressionKey(literal(type, value))},`).join("") + sql;
    this.templates = this.shape.templates.filter(({ plan }) => plan.blanks.hasSameText(this.constants));
    this.options = (this.exact ?? this.templates[0] ?? this.parsed()).options;
  }

  plan(context: PlanningContext): Query {
    const { exact, shape } = this;
    if (exact) {
      context.ids.continueFrom(exact.ids);
      return exact.plan;
    }
    // Most shapes never come again with other constants, so the first of each is planned as it is.
    const query = shape.exact && unlessRefused(() => this.fromTemplate(context) ?? this.withNewTemplate(context));
    if (query) return query;
    const [plan, kept] = this.planAnew(context, this.parsed());
    if (kept) shape.exact = { ...kept, plan, text: this.text };
    return plan;
  }

  private get exact(): Kept<Query> | undefined {
    return this.shape.exact?.text === this.text ? this.shape.exact : undefined;
  }

  private parsed(): Statement {
    const { sql, explains } = this.request;
    this.statement ??= explains ? { ...parse(sql), explain: "plan" } : parse(sql);
    return this.statement;
  }

  private fromTemplate(context: PlanningContext): Query | undefined {
    for (const { plan: template, ids } of this.templates) {
      const query = template.planFor(this.constants, context);
      if (!query) continue;
      this.shape.missCount = 0;
      context.ids.continueFrom(ids);
      return query;
    }
    return undefined;
  }

  private withNewTemplate(context: PlanningContext): Query | undefined {
    const { shape } = this;
    const statement = this.parsed();
    if (statement.explain || ++shape.missCount > 2 * TEMPLATES_PER_SHAPE_MAX) return undefined;
    this.statement = undefined;
    const blanks = new Blanks(statement, this.constants);
    const [query, kept] = this.planAnew(context, statement, blanks);
    const plan = new PlanTemplate(query, blanks, context);
    if (kept) shape.templates = [{ ...kept, plan }, ...shape.templates].slice(0, TEMPLATES_PER_SHAPE_MAX);
    return plan.example;
  }

  /** A plan is not to be kept if binding has read the clock or the request's identity. */
  private planAnew(planning: PlanningContext, statement: Statement, blanks?: Blanks): [Query, Keeping?] {
    let isForThisRequest = false;
    const context = { ...planning, ids: new ColumnIds() };
    const watched = {
      ...context,
      get nowMs() {
        isForThisRequest = true;
        return context.nowMs;
      },
      get identity() {
        isForThisRequest = true;
        return context.identity;
      },
    };
    const query = optimize(bind(statement, watched, this.constants.parameters, blanks), context);
    planning.ids.continueFrom(context.ids);
    return isForThisRequest ? [query] : [query, { options: this.options, ids: context.ids }];
  }
}

function recall(catalog: CatalogSnapshot, key: string, otherwise: Shape): Shape {
  const known = shapes.getOrInsertComputed(catalog, () => new Map());
  const shape = known.get(key) ?? otherwise;
  known.delete(key);
  known.set(key, shape);
  if (known.size > SHAPES_MAX) known.delete(known.keys().next().value as string);
  return shape;
}

/** Planning the statement as it is then gives the error, with its place in the text. */
function unlessRefused(plan: () => Query | undefined): Query | undefined {
  try {
    return plan();
  } catch (error) {
    if (error instanceof SoleraError && error.code !== "internal") return undefined;
    throw error;
  }
}
