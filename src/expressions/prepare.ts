// Turns expressions into formulas for the columns that one operator receives.
import { boundsOf, hull, shapeOf } from "../columns/bounds.ts";
import { toInteger } from "../columns/codec.ts";
import { kindOf } from "../columns/types.ts";
import type { Shape } from "../columns/vector.ts";
import { implementationOf } from "../functions/scalar.ts";
import { bytesAllocated } from "../memory/budget.ts";
import type { Scratch } from "../memory/scratch.ts";
import type { Call, ColumnId, Expression, Literal } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import { mapArguments } from "../plan/rewrite.ts";
import { describeArithmetic } from "./arithmetic.ts";
import { type Fields, fieldOf, fieldsFrom } from "./batch.ts";
import { describeConversion } from "./convert.ts";
import { familyOf, isVolatile } from "./core.ts";
import { decoded, type Formula, fieldFormula } from "./formula.ts";
import { asLabels } from "./labels.ts";
import { asMembership, asRange } from "./literal-tests.ts";
import { SMALL_DICTIONARY, tabulate, valueCountOf } from "./tabulate.ts";

/** Results that are text are also numbered and copied, on one thread, which takes more rows to pay for. */
const ROWS_PER_TEXT_RESULT = 2;
/** Integers are tabulated if each value serves this many rows, and the table stays in the cache. */
const ROWS_PER_INTEGER = 16;
const INTEGERS_MAX = { forText: 2 ** 18, forNumbers: 2 ** 15 };
/** Fewer rows are done before a table could be made. */
const TABULATED_ROWS_MIN = 4096;
const TABULATED_DEPTH_MAX = 16;
const DEAR_FAILURE_BYTES = 2 ** 25;

export class Formulas {
  /** A table that took much memory has failed, and each call inside its expression would repeat that work. */
  private hasFailedDearly = false;
  /** Equal expressions get one formula, which a batch then evaluates once. */
  private readonly known = new Map<string, Formula>();
  private readonly soleColumns = new Map<Expression, number>();

  /** `lasting` takes the tables that formulas point at. `estimatedRows` is how many rows they will see. */
  constructor(
    private readonly fields: Fields,
    private readonly lasting: Scratch,
    private readonly estimatedRows: number,
  ) {}

  /** Its result may be dictionary codes. */
  of(expression: Expression): Formula {
    if (expression.kind === "column") return fieldFormula(fieldOf(this.fields, expression.id));
    if (expression.kind === "literal") return constant(expression);
    if (isVolatile(expression)) {
      return asMembership(expression, (input) => this.of(input), this.lasting) ?? this.operation(expression);
    }
    return this.known.getOrInsertComputed(expressionKey(expression), () => this.prepareCall(expression));
  }

  /** Its result is never dictionary codes. */
  valuesOf(expression: Expression): Formula {
    return decoded(this.of(expression));
  }

  private prepareCall(call: Call): Formula {
    const prepare = (input: Expression) => this.of(input);
    const readsColumn = call.inputs.some(({ kind }) => kind === "column");
    return (
      this.asOwnOrderKey(call) ??
      (readsColumn ? undefined : this.overDictionary(call)) ??
      asRange(call, prepare, this.lasting) ??
      (readsColumn ? this.overDictionary(call) : undefined) ??
      this.overFewIntegers(call) ??
      asLabels(call, (coded) => this.operation(coded), this.lasting) ??
      asMembership(call, prepare, this.lasting) ??
      this.operation(call)
    );
  }

  /** Where a dictionary's texts are their own order keys, its codes are too. */
  private asOwnOrderKey({ name, type, inputs }: Call): Formula | undefined {
    const input = name === "textKey" || name === "textOfKey" ? this.of(inputs[0]) : undefined;
    return input?.shape.dictionary?.isInTextOrder ? { ...input, shape: { ...input.shape, type } } : undefined;
  }

  /** A function of one dictionary column runs once for each distinct value. */
  private overDictionary(call: Call): Formula | undefined {
    const field = this.fields.get(this.soleColumn(call));
    if (!field?.dictionary || call.name === "isNull") return undefined;
    const rowsPerValue = kindOf(call.type) === "bytes" ? ROWS_PER_TEXT_RESULT : 1;
    if (field.dictionary.count > Math.max(SMALL_DICTIONARY, this.estimatedRows / rowsPerValue)) return undefined;
    return this.tabulated(call, field.id, fieldFormula(field));
  }

  /** So does a function of an integer that has few values, such as a time's day. */
  private overFewIntegers(call: Call): Formula | undefined {
    const givesBytes = kindOf(call.type) === "bytes";
    if (this.estimatedRows < TABULATED_ROWS_MIN || !(givesBytes || familyOf(call) === "function")) return undefined;
    const id = this.soleColumn(call);
    const countMax = Math.min(
      this.estimatedRows / ROWS_PER_INTEGER,
      INTEGERS_MAX[givesBytes ? "forText" : "forNumbers"],
    );
    for (const inner of this.fields.has(id) ? this.pathToColumn(call).reverse() : []) {
      if (kindOf(inner.type) !== "integer") continue;
      const input = this.of(inner);
      if (valueCountOf(input.shape) > countMax) continue;
      const outer = this.withColumnFor(inner, call, { kind: "column", id: STAND_IN, name: "", type: inner.type });
      if (this.soleColumn(outer) === STAND_IN) return this.tabulated(outer, STAND_IN, input);
    }
    return undefined;
  }

  /** `expression` reads the values of `input` as the column `id`. */
  private tabulated(expression: Expression, id: ColumnId, input: Formula): Formula | undefined {
    if (this.hasFailedDearly) return undefined;
    const bytesBefore = bytesAllocated;
    const { type, nullable, dictionary, bounds } = input.shape;
    const values = { ...shapeOf(type, nullable, dictionary ? undefined : bounds), id };
    const formula = new Formulas(fieldsFrom([values]), this.lasting, valueCountOf(input.shape)).valuesOf(expression);
    const table = tabulate({ formula, id, input, rowCount: this.estimatedRows }, this.lasting);
    this.hasFailedDearly = !table && bytesAllocated - bytesBefore > DEAR_FAILURE_BYTES;
    return table;
  }

  /** The expressions below `call` that every row evaluates, each the first input of the one before that reads a column. */
  private pathToColumn(call: Call): Expression[] {
    const path: Expression[] = [];
    for (let last: Expression | undefined = call; last?.kind === "call" && path.length < TABULATED_DEPTH_MAX; ) {
      const isLazy: boolean = familyOf(last) === "choice" || familyOf(last) === "logic";
      last = last.inputs.slice(0, isLazy ? 1 : undefined).find((input) => this.soleColumn(input) !== NONE);
      if (last) path.push(last);
    }
    return path;
  }

  private withColumnFor(inner: Expression, expression: Expression, column: Expression): Expression {
    if (expressionKey(expression) === expressionKey(inner)) return column;
    if (expression.kind !== "call") return expression;
    return mapArguments(expression, (input) => this.withColumnFor(inner, input, column));
  }

  /** The id of the one column that the expression reads, or `NONE` or `SEVERAL`. */
  private soleColumn(expression: Expression): number {
    if (expression.kind !== "call") return expression.kind === "column" ? expression.id : NONE;
    return this.soleColumns.getOrInsertComputed(expression, () => {
      const ids = new Set(expression.inputs.map((input) => this.soleColumn(input)));
      ids.delete(NONE);
      return ids.size > 1 ? SEVERAL : ([...ids][0] ?? NONE);
    });
  }

  private operation(call: Call): Formula {
    const prepared = call.inputs.map((input) => this.of(input));
    const inputs = canUseCodes(call, prepared) ? prepared : prepared.map(decoded);
    const { shape, light } = describe(call, inputs);
    return { kind: "operation", shape, light: light && inputs.every((input) => input.light), call, inputs };
  }
}

const NONE = Number.MIN_SAFE_INTEGER;
const SEVERAL = Number.MAX_SAFE_INTEGER;
/** No plan has a column of this id. */
const STAND_IN = NONE + 1;

function constant({ type, value }: Literal): Formula {
  const integer = value !== null && kindOf(type) === "integer" ? toInteger(type, value) : 0n;
  return { kind: "constant", shape: shapeOf(type, value === null, { min: integer, max: integer }), light: true, value };
}

/** Codes of one dictionary compare as their values do. */
function canUseCodes(call: Call, [first, second]: readonly Formula[]): boolean {
  if (call.name === "isNull") return true;
  return familyOf(call) === "comparison" && first.shape.dictionary?.views === second.shape.dictionary?.views;
}

function describe(call: Call, inputs: readonly Formula[]): Readonly<{ shape: Shape; light: boolean }> {
  const shapes = inputs.map((input) => input.shape);
  const anyNullable = shapes.some((shape) => shape.nullable);
  switch (familyOf(call)) {
    case "logic":
    case "comparison": {
      const neverNull = call.name === "isNull" || call.name === "isNotDistinctFrom";
      return { shape: shapeOf(call.type, anyNullable && !neverNull), light: true };
    }
    case "choice":
      return { shape: shapeOfChoice(call, shapes), light: true };
    case "arithmetic":
      return describeArithmetic(call, shapes[0], shapes[1]);
    case "conversion":
      return describeConversion(call.type, shapes[0]);
    case "function": {
      const implementation = implementationOf(call);
      const makesNulls = "evaluate" in implementation || implementation.makesNulls || implementation.handlesNulls;
      const shape = shapeOf(call.type, anyNullable || Boolean(makesNulls), implementation.bounds?.(shapes));
      return { shape, light: false };
    }
  }
}

function shapeOfChoice(call: Call, inputs: readonly Shape[]): Shape {
  const isCase = call.name === "case";
  const results = inputs.filter((_, index) => !isCase || index % 2 === 1 || index === inputs.length - 1);
  const nullable = isCase ? results.some((shape) => shape.nullable) : results.every((shape) => shape.nullable);
  return shapeOf(call.type, nullable, hull(results.map(boundsOf)));
}
