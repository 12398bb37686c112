// The forms that a result can take.
import { flag } from "./define.ts";

/** The interface chooses it, and no option can: the rows must match the reply around them. */
export type ResultFormat = "json" | "csv" | "arrow";

export const resultSettings = {
  csvVerbatim: flag({
    summary: "In a CSV reply, leaves out the `'` before text that a spreadsheet would run as a formula.",
    default: false,
    option: "csvVerbatim",
  }),
};
