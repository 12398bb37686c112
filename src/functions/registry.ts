// Every scalar function, by section of the reference and by name.

import { assert } from "../errors/errors.ts";
import { functions as aggregateHelpers } from "./aggregate/index.ts";
import { casts } from "./casts/functions.ts";
import { functions as collections } from "./collections/index.ts";
import { canonicalName, type Functions, type ScalarFunction } from "./declare.ts";
import { functions as encoding } from "./encoding/index.ts";
import { functions as json } from "./json/index.ts";
import { functions as network } from "./network/index.ts";
import { bits } from "./numbers/bits.ts";
import { division } from "./numbers/division.ts";
import { mathematics } from "./numbers/mathematics.ts";
import { rounding } from "./numbers/rounding.ts";
import { arithmetic } from "./operators/arithmetic.ts";
import { comparisons } from "./operators/comparison.ts";
import { extremes } from "./operators/extremes.ts";
import { logic } from "./operators/logic.ts";
import { functions as partition } from "./partition/index.ts";
import { regularExpressions } from "./regex/index.ts";
import { functions as search } from "./search/index.ts";
import { session } from "./session.ts";
import { building } from "./text/building.ts";
import { like } from "./text/like.ts";
import { measures } from "./text/measures.ts";
import { textOrder } from "./text/order.ts";
import { parts } from "./text/parts.ts";
import { similarity } from "./text/similarity.ts";
import { slices } from "./text/slices.ts";
import { timeArithmetic } from "./time/arithmetic.ts";
import { epochs } from "./time/epochs.ts";
import { fields } from "./time/fields.ts";
import { multiValueForms } from "./time/multi-value.ts";
import { timeText } from "./time/text.ts";

export const sections: Readonly<Record<string, Functions>> = {
  "Logic and comparison": { ...logic, ...comparisons, ...extremes },
  Numbers: { ...arithmetic, ...rounding, ...division },
  Mathematics: mathematics,
  Bits: bits,
  Strings: { ...measures, ...slices, ...building, ...parts, ...similarity, ...textOrder },
  Patterns: { ...like, ...regularExpressions },
  "Date and time": { ...fields, ...timeArithmetic, ...epochs, ...timeText, ...multiValueForms },
  "Arrays, maps and vectors": collections,
  JSON: json,
  Search: search,
  "Encodings and hashes": encoding,
  "URLs and addresses": network,
  Other: { ...session, ...casts, ...aggregateHelpers, ...partition },
};

export type Entry = ScalarFunction & Readonly<{ name: string }>;

/** By the name that a `Call` holds. */
export const declaredFunctions = new Map<string, Entry>();
const bySpelling = new Map<string, Entry>();

for (const [name, declaration] of Object.values(sections).flatMap((functions) => Object.entries(functions))) {
  const entry = { ...declaration, name };
  declaredFunctions.set(name, entry);
  for (const spelling of [name, ...(declaration.description?.aliases ?? [])].map(canonicalName)) {
    assert((bySpelling.get(spelling) ?? entry) === entry, `one function named ${spelling}`);
    bySpelling.set(spelling, entry);
  }
}

export function findFunction(spelling: string): Entry | undefined {
  return bySpelling.get(canonicalName(spelling));
}
