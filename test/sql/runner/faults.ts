// Runs a case of a SQL file, and says what is wrong with its answers.
import { parseRow } from "../../../bench/answers/cells.ts";
import { describeDifference, orderedColumnsOf } from "../../../bench/answers/compare.ts";
import { IS_CHECKED } from "../../../src/kernels/checked.ts";
import { DIGEST, digestOf } from "./sql-file.ts";

export const TIMEOUT_MS = IS_CHECKED ? 240_000 : 60_000;

export async function faultsOf(variants, sqlCase) {
  const faults = [];
  const common = { useMultistageEngine: !sqlCase.notes.has("sse"), timeoutMs: TIMEOUT_MS / 4 };
  for (const { variant, query } of variants) {
    const fault = await query(sqlCase.sql, common).then(
      (result) => faultOfResult(result, sqlCase),
      (error) => faultOfError(error, sqlCase),
    );
    if (fault) faults.push(`${variant}: ${fault}`);
  }
  return faults;
}

function faultOfError(error, { notes }) {
  const [code, ...phrases] = notes.get("error")?.split(" | ") ?? [];
  const isExpected = error.code === code && phrases.every((phrase) => error.message.includes(phrase));
  return isExpected ? undefined : `failed with ${error.code}: ${error.message}`;
}

function faultOfResult(result, { sql, notes, answer }) {
  if (notes.has("error")) return `gave ${result.rows.length} rows, not an error`;
  for (const key of ["names", "types"]) {
    if (notes.has(key) && notes.get(key) !== result[key].join(", ")) return `${key} are ${result[key].join(", ")}`;
  }
  if (answer === undefined) return "has no answer yet: run `bun run record`";
  const orderedColumns = orderedColumnsOf(sql, result.names);
  if (DIGEST.test(answer)) {
    const digest = digestOf(result.rows, orderedColumns.length > 0);
    return digest === answer ? undefined : `gave ${digest}, expected ${answer}`;
  }
  const rows = answer === "" ? [] : answer.split("\n").map(parseRow);
  const tolerance = notes.has("tolerance") ? Number(notes.get("tolerance")) : undefined;
  return describeDifference(result.rows, { rows, orderedColumns, tolerance });
}
