// What stands before and after the lines of CSV that the engine writes.
import papa from "papaparse";
import { guardFormula } from "./formulas.ts";

export function csvHeader(columns: readonly Readonly<{ name: string }>[], guardsFormulas: boolean): string {
  return `${papa.unparse([columns.map(({ name }) => (guardsFormulas ? guardFormula(name) : name))])}\n`;
}

/** A quote that is never closed, so that a reader refuses what was saved of a failed result. */
export function csvFailure(message: string): string {
  return `"The result is incomplete. ${message.replaceAll('"', '""')}`;
}
