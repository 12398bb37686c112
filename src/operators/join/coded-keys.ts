// Joins on strings as joins on integers. Where the probe side's key is a dictionary column, the build side's
// values are looked up in that dictionary once, and no probe row is ever decoded or hashed.
import { shapeOf } from "../../columns/bounds.ts";
import { LONG } from "../../columns/types.ts";
import type { Dictionary } from "../../columns/vector.ts";
import { decoded, type Formula } from "../../expressions/formula.ts";
import { findCodes } from "../../expressions/search.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { ColumnId, Expression } from "../../plan/expression.ts";
import { columnsOf, inputsOf, type Output, type Plan } from "../../plan/plan.ts";
import { stageOf } from "../../plan/stage.ts";
import type { Execution } from "../operator.ts";
import { searchable } from "../scan/dictionaries.ts";
import { dictionaryOfScan } from "../scan/scan.ts";

/** The dictionary in which to join on a key, if that pays. It holds every value of the probe side's key. */
export function dictionaryForKey(
  build: Readonly<{ key: Formula; rowCount: number }>,
  probe: Readonly<{ key: Expression; plan: Plan; rowCount: number }>,
  execution: Execution,
): Dictionary | undefined {
  const { dictionary, kind } = build.key.shape;
  if (probe.key.kind !== "column" || (!dictionary && kind !== "bytes")) return undefined;
  const found = dictionaryBehind(probe.plan, probe.key.id, execution);
  const lookups = Math.min(build.rowCount, dictionary?.count ?? Number.POSITIVE_INFINITY);
  return found && (found.views === dictionary?.views || lookups <= probe.rowCount) ? found : undefined;
}

/** The key's values or, with a dictionary, their codes in it. All that it lacks get the code after its last. */
export function keyFormula(
  key: Formula,
  dictionary: Dictionary | undefined,
  rowCount: number,
  lasting: Scratch,
): Formula {
  if (!dictionary) return decoded(key);
  const own = key.shape.dictionary;
  if (own?.views === dictionary.views) return key;
  const shape = shapeOf(LONG, key.shape.nullable, { min: 0n, max: BigInt(dictionary.count) });
  const target = searchable(dictionary);
  if (!own || rowCount <= 2 * own.count)
    return { kind: "search", shape, light: false, input: decoded(key), dictionary: target };
  const codes = findCodes(target, own.views, { rowCount: own.count, scratch: lasting });
  return { kind: "lookup", shape, light: key.light, input: key, table: { values: codes, validity: 0 } };
}

/** Follows a column down to the scan on this node that it comes from unchanged. */
function dictionaryBehind(plan: Plan, id: ColumnId, execution: Execution): Dictionary | undefined {
  const through = (outputs: readonly Output[], input: Plan) => {
    const source = outputs.find(({ column }) => column.id === id)?.expression;
    return source?.kind === "column" ? dictionaryBehind(input, source.id, execution) : undefined;
  };
  switch (plan.kind) {
    case "scan":
      return dictionaryOfScan(plan, id, execution);
    case "project":
      return through(plan.outputs, plan.input);
    case "aggregate":
      return through(plan.keys, plan.input);
    case "shared": {
      const { output, workers } = stageOf(execution.stages, plan.sharedId);
      // The workers of other slots have no plan here.
      const own = output.kind === "spool" ? workers.find((worker) => worker.plan.kind !== "values") : undefined;
      const position = plan.columns.findIndex((column) => column.id === id);
      return own && dictionaryBehind(own.plan, plan.columnIds[position], execution);
    }
    case "values":
    case "union":
      return undefined;
    case "filter":
    case "join":
    case "window":
    case "sort":
    case "limit":
    case "unnest": {
      const source = inputsOf(plan).find((input) => columnsOf(input).some((column) => column.id === id));
      return source && dictionaryBehind(source, id, execution);
    }
  }
}
