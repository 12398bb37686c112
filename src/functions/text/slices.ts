// Functions whose result is a part of a string, and so copies nothing. Positions count UTF-16 units, as in Pinot.
import { INT } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { kernels } from "../../memory/arena.ts";
import { literal } from "../../plan/expression.ts";
import { constantOf, type Functions, type Overload, type ScalarFunction, scalar } from "../declare.ts";
import { loop } from "../loops.ts";

const INT_MAX = 2 ** 31 - 1;
/** What `splitPart` gives for a part that is not there. */
const MISSING_PART = "null";

export const slices: Functions = {
  substring: scalar({
    summary:
      "`length` characters from position `from`, where the first is 1. Also `SUBSTRING(text FROM from FOR length)`.",
    parameters: { text: "STRING", from: "INT", length: "INT?" },
    defaults: { length: INT_MAX },
    returns: "STRING",
    example: ["substring('solera', 2, 3)", "ole"],
    kernel: loop(({ count, result, input }) => kernels.string.substring(count, result, input(0), input(1), input(2))),
  }),
  substr: scalar({
    summary:
      "From `begin` up to `end`, **where the first character is 0**. An `end` of -1 is the end of the text; " +
      "other negative positions count back from there.",
    parameters: { text: "STRING", begin: "INT", end: "INT?" },
    defaults: { end: -1 },
    returns: "STRING",
    example: ["substr('solera', 2, 4)", "le"],
    kernel: loop(({ count, result, input }) => kernels.string.substr(count, result, input(0), input(1), input(2))),
  }),
  left: scalar({
    summary: "The first `length` characters.",
    aliases: ["leftSubStr"],
    parameters: { text: "STRING", length: "INT" },
    example: ["leftSubStr('solera', 3)", "sol"],
    expand: ([text, length], { apply }) => apply("substring", text, literal(INT, 1), length),
  }),
  right: scalar({
    summary: "The last `length` characters.",
    aliases: ["rightSubStr"],
    parameters: { text: "STRING", length: "INT" },
    returns: "STRING",
    example: ["rightSubStr('solera', 3)", "era"],
    kernel: loop(({ count, result, input }) => kernels.string.right(count, result, input(0), input(1))),
  }),
  trim: scalar({
    summary:
      "Removes white space, or any of `characters`, from both ends. " +
      "Also `TRIM(BOTH|LEADING|TRAILING characters FROM text)`.",
    aliases: ["btrim"],
    example: ["TRIM(LEADING 'x' FROM 'xxaxx')", "axx"],
    overloads: [
      trimming(true, true),
      {
        parameters: { side: "literal STRING", characters: "STRING", text: "STRING" },
        expand([side, characters, text], { apply }) {
          const name = TRIM_BY_SIDE.get(constantOf<string>(side).toUpperCase());
          if (!name) throw new SoleraError("validation", "The side to trim must be BOTH, LEADING or TRAILING.");
          return apply(name, text, characters);
        },
      },
    ],
  }),
  ltrim: trimOneEnd("start", ["ltrim('  a ')", "a "]),
  rtrim: trimOneEnd("end", ["rtrim('1.500', '0')", "1.5"]),
  splitPart: scalar({
    summary:
      `The part of \`split\` at \`index\`, from 0, or from the end if negative. **The text \`${MISSING_PART}\`** if ` +
      "there is none, as in Pinot.",
    example: ["splitPart('a,b,c', ',', -1)", "c"],
    overloads: [
      {
        parameters: { text: "STRING", delimiter: "STRING", index: "INT" },
        expand: ([text, delimiter, index], { apply }) => apply("splitPart", text, delimiter, literal(INT, 0), index),
      },
      {
        parameters: { text: "STRING", delimiter: "STRING", limit: "INT", index: "INT" },
        returns: "STRING",
        kernel: loop(({ count, result, input }) =>
          kernels.string.splitPart(count, result, input(0), input(1), input(2), input(3)),
        ),
      },
    ],
  }),
};

const TRIM_BY_SIDE = new Map([
  ["BOTH", "trim"],
  ["LEADING", "ltrim"],
  ["TRAILING", "rtrim"],
]);

function trimOneEnd(end: "start" | "end", example: [string, string]): ScalarFunction {
  const summary = `Removes white space, or any of \`characters\`, from the ${end}.`;
  return scalar({ summary, example, ...trimming(end === "start", end === "end") });
}

function trimming(atStart: boolean, atEnd: boolean): Overload {
  return {
    parameters: { text: "STRING", characters: "STRING?" },
    returns: "STRING",
    kernel: loop(({ count, result, input }, { inputs }) =>
      kernels.string.trim(count, result, input(0), inputs.length > 1 ? input(1) : 0, atStart, atEnd),
    ),
  };
}
