// A table's ingestion transforms and filter: SQL expressions, run on the kernels that run queries.
import { bindStandalone } from "../bind/standalone.ts";
import { isExactNumber, isJsonObject, parseJson } from "../catalog/json.ts";
import type { Field } from "../catalog/schema.ts";
import { BadValue, CountedDate, convert, quoted, toValue } from "../catalog/values/convert.ts";
import { isText } from "../columns/classes.ts";
import * as types from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { evaluateConstant, evaluateRows } from "../expressions/evaluate-rows.ts";
import { attachArena, createArena, enterArena } from "../memory/arena.ts";
import { openBudget } from "../memory/budget.ts";
import { type Column, ColumnIds, type Expression } from "../plan/expression.ts";
import { defaultSettings } from "../settings/settings.ts";
import { Batch, emptyRows } from "./batch.ts";
import type { Rows } from "./formats/format.ts";
import { matchNames } from "./names.ts";
import type { Target } from "./target.ts";

const BUDGET_BYTES = 2 ** 30;

// Only a thread that loads a table with transforms imports this file, and so has an arena.
const arena = attachArena(createArena());
enterArena(arena);
const budget = openBudget(arena.pages, BUDGET_BYTES);

/** Pinot reads transforms as it reads single-stage queries. A missing input gives a missing result. */
const settings = { ...defaultSettings, multiStageDialect: false, nullHandling: true };

/** These give Pinot an object that no SQL type holds, so their argument is computed and then parsed. */
const PARSES_JSON = /^\s*json_?String_?To_?(?:List_?Or_?Map|Array|Map)\s*\((.*)\)\s*$/is;

type Input = Readonly<{ type: types.DataType; values: readonly types.Value[] }>;

export class Transforms {
  private readonly fields: ReadonlyMap<string, Field>;
  private readonly expressions: ReadonlyMap<string, string>;
  private readonly nowMs = Date.now();

  constructor(private readonly target: Target) {
    this.fields = new Map(target.fields.map((field) => [field.name, field]));
    this.expressions = new Map(target.ingestion.transforms.map(({ column, expression }) => [column, expression]));
  }

  /** Fills in the batch's computed columns, and marks the rows that the filter drops. */
  apply(batch: Batch): void {
    // A name that is here without a value is being computed.
    const inputs = new Map<string, Input | undefined>();
    const inputOf = (name: string): Input => {
      const known = inputs.get(name);
      if (known) return known;
      if (inputs.has(name)) throw new SoleraError("badInput", `The transform of ${name} depends on its own result.`);
      inputs.set(name, undefined);
      const input = this.compute(batch, name, inputOf);
      inputs.set(name, input);
      return input;
    };
    for (const name of this.expressions.keys()) inputOf(name);

    const { filter } = this.target.ingestion;
    if (filter === undefined) return;
    const { type, values } = this.evaluate(batch, filter, inputOf);
    if (type.name !== "BOOLEAN" && type.name !== "NULL") {
      throw new SoleraError("badInput", `The filterFunction ${filter} gives ${type.name}, not BOOLEAN.`);
    }
    for (const [row, drops] of values.entries()) {
      if (drops) batch.dropped.add(row);
    }
  }

  /** Binds every expression. A field that the schema lacks has no type until a file comes, and fits anywhere. */
  check(): void {
    const batch = new Batch(emptyRows(0), false);
    for (const { expression } of this.target.ingestion.enrichments) this.generate(batch.rows, expression);
    this.apply(batch);
  }

  /** An enricher's value for each record, from the record's fields as the file has them. */
  generate(rows: Rows, text: string): Readonly<{ values: readonly unknown[]; failures: Batch["failures"] }> {
    const batch = new Batch(rows, false);
    const argument = PARSES_JSON.exec(text)?.[1];
    const inputOf = (name: string) => ofOwnType(rows.values(matchNames([name], rows.names)[0]));
    const { values } = this.evaluate(batch, argument ?? text, inputOf);
    const parsed = (value: types.Value, row: number) => {
      try {
        return typeof value === "string" ? parseJson(value) : value;
      } catch {
        return batch.fail(row, { problem: `${quoted(value)} is not valid JSON` });
      }
    };
    return { values: argument ? values.map(parsed) : values, failures: batch.failures };
  }

  /** A value that the record already has is kept, as in Pinot. */
  private compute(batch: Batch, name: string, inputOf: (name: string) => Input): Input {
    const field = this.fields.get(name);
    const given = batch.columns.get(name) ?? batch.rows.values(matchNames([name], batch.rows.names)[0]);
    const text = this.expressions.get(name);
    if (text === undefined) return field ? typed(field.type, given) : ofOwnType(given);

    const isMissing = (row: number) => given[row] === null || given[row] === undefined;
    const result = this.evaluate(batch, text, inputOf, name, isMissing);
    const merged = result.values.map((value, row) => (isMissing(row) ? value : given[row]));
    if (!field) return given.every((_, row) => isMissing(row)) ? result : ofOwnType(merged);
    const values = batch.converted(merged, field, {});
    batch.columns.set(name, values);
    return typed(field.type, values);
  }

  private evaluate(
    batch: Batch,
    text: string,
    inputOf: (name: string) => Input,
    column?: string,
    isWanted = (_row: number) => true,
  ): Input {
    const columns = new Map<number, readonly types.Value[]>();
    const ids = new ColumnIds();
    const resolve = (name: string): Column => {
      const { type, values } = inputOf(name);
      const created = ids.create(name, type);
      columns.set(created.id, values);
      return created;
    };
    const expression = this.bind(text, resolve, ids);
    const run = (start: number, end: number): types.Value[] => {
      const slices = new Map([...columns].map(([id, values]) => [id, values.slice(start, end)]));
      try {
        return evaluateRows(expression, slices, end - start, budget);
      } catch (error) {
        if (!(error instanceof SoleraError)) throw error;
        // A kernel fails for all its rows, so halve them until the bad ones stand alone.
        const middle = (start + end) >> 1;
        if (middle > start) return [...run(start, middle), ...run(middle, end)];
        if (isWanted(start))
          batch.fail(start, { column, problem: `${text} failed: ${error.message.replace(/\.$/, "")}` });
        return [null];
      }
    };
    return { type: expression.type, values: batch.rows.rowCount > 0 ? run(0, batch.rows.rowCount) : [] };
  }

  private bind(text: string, resolve: (name: string) => Column, ids: ColumnIds): Expression {
    try {
      return bindStandalone(text, resolve, {
        catalog: { tables: new Map() },
        settings,
        ids,
        nowMs: this.nowMs,
        evaluateConstant: (expression) => evaluateConstant(expression, budget),
      });
    } catch (error) {
      if (!(error instanceof SoleraError) || error.code === "badInput") throw error;
      throw new SoleraError("badInput", `The table's ingestion expression ${text} is not valid: ${error.message}`);
    }
  }
}

function typed(type: types.DataType, converted: readonly unknown[]): Input {
  return { type, values: converted.map((value) => toValue(value as types.Value, type)) };
}

/** A field that the schema does not have takes its type from its values. CSV cells are text. */
function ofOwnType(given: readonly unknown[]): Input {
  const raws = given.map((raw) => (raw instanceof CountedDate ? raw.count : raw));
  const convertAll = (type: types.DataType) =>
    typed(
      type,
      raws.map((raw) => convert(raw, type, {})),
    );
  try {
    return convertAll(typeOf(raws));
  } catch (error) {
    if (error instanceof BadValue) return convertAll(types.STRING);
    throw error;
  }
}

function typeOf(raws: readonly unknown[]): types.DataType {
  const present = raws.filter((raw) => raw !== null && raw !== undefined);
  if (present.length === 0) return types.NULL;
  if (present.every(isJsonObject)) return types.JSON_TEXT;
  if (present.every(Array.isArray)) {
    const element = typeOf(present.flat());
    const isNested = present.flat().some((item) => typeof item === "object" && item !== null);
    return element.name === "NULL" || (isText(element) && isNested) ? types.JSON_TEXT : types.arrayOf(element);
  }
  if (present.every((raw) => typeof raw === "boolean")) return types.BOOLEAN;
  if (present.every((raw) => raw instanceof Uint8Array)) return types.BYTES;
  const isWhole = (raw: unknown) =>
    typeof raw === "bigint" || Number.isSafeInteger(raw) || (isExactNumber(raw) && /^-?\d+$/.test(raw.rawJSON));
  if (present.every(isWhole)) return types.LONG;
  const isNumber = (raw: unknown) => typeof raw === "number" || typeof raw === "bigint" || isExactNumber(raw);
  return present.every(isNumber) ? types.DOUBLE : types.STRING;
}
