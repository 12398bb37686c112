// Pinot's `...MV` forms of the time functions, which apply the plain form to each element of an array.
import { INT } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import type { Functions, ScalarFunction } from "../declare.ts";
import { eachElement, mapElements } from "../elements.ts";
import { unitConversions } from "./epochs.ts";
import { FIELDS } from "./fields.ts";

const FIELD_NAMES = Object.entries(FIELDS).flatMap(([name, { aliases = [] }]) => [name, ...aliases]);
const OTHER_NAMES = [
  "dateTrunc",
  "dateAdd",
  "dateDiff",
  "toDateTime",
  "fromDateTime",
  "toIso8601",
  "fromIso8601",
  "toTimestamp",
  "fromTimestamp",
  "ago",
];

/** Each form's plain function. Pinot's forms give a LONG, as `dateAdd` and `dateDiff` do. */
const PLAIN_NAMES = new Map([
  ...[...FIELD_NAMES, ...Object.keys(unitConversions), ...OTHER_NAMES].map((name) => [`${name}MV`, name] as const),
  ["timestampAddMV", "dateAdd"],
  ["timestampDiffMV", "dateDiff"],
  ["timestampDiffMVReverse", "dateDiff"],
  ["dateDiffMVReverse", "dateDiff"],
]);

export const multiValueForms: Functions = {
  ...Object.fromEntries([...PLAIN_NAMES].map(([name, plain]) => [name, formOf(name, plain)])),
  eachElement,
};

function formOf(name: string, plain: string): ScalarFunction {
  return {
    variantOf: plain,
    overloads: [
      {
        parameters: { arguments: "...ANY" },
        expand(inputs, { apply, cast, fold }) {
          const arrayIndex = inputs.findIndex(({ type }) => type.name === "ARRAY");
          if (arrayIndex < 0)
            throw new SoleraError("validation", `${name} needs an array. For one value, call ${plain}.`);
          return mapElements(inputs.map(fold), arrayIndex, (standIns) => {
            const result = apply(plain, ...standIns);
            return FIELD_NAMES.includes(plain) ? cast(result, INT) : result;
          });
        },
      },
    ],
  };
}
