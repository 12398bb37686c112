// Settings that decide what a query means.
import { choice, flag, integer, text } from "./define.ts";

export const sqlSettings = {
  multiStageDialect: flag({
    summary: "Reads queries in the MSE dialect. When unset, the SSE dialect applies on `/query/sql` and `/sql` only.",
    default: undefined,
    config: "solera.broker.use.multistage.engine",
    option: "useMultistageEngine",
  }),
  nullHandling: flag({
    summary: "True shows NULL in every nullable column; false reads missing values as stand-ins.",
    default: undefined,
    config: "pinot.broker.query.enable.null.handling",
    option: "enableNullHandling",
  }),
  database: text({ summary: "The database of unqualified table names.", default: "default", option: "database" }),
  unknownOptions: choice({
    summary: "NONE lets query options and hints that Solera does not follow pass unnoticed, as Pinot does.",
    default: "REJECT",
    of: ["REJECT", "NONE"],
    config: "pinot.broker.query.option.validationMode",
  }),
  ignoresCase: flag({
    summary: "False makes the MSE dialect match names exactly.",
    default: true,
    config: "enable.case.insensitive",
  }),
  defaultLimit: integer({
    summary: "The LIMIT of an SSE query that has none.",
    default: 10,
    min: 0,
    config: "pinot.broker.default.query.limit",
  }),
  hyperLogLogBits: integer({
    summary: "The log2m of `distinctCountHLL` when the query gives none.",
    default: 8,
    min: 4,
    max: 18,
    config: "default.hyperloglog.log2m",
  }),
};
