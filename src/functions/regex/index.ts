// Functions that search with a regular expression.
import type { RE2JS } from "re2js";
import { INT } from "../../columns/types.ts";
import { VALUE_BYTES } from "../../columns/vector.ts";
import { SoleraError } from "../../errors/errors.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { type Call, type Expression, literal, textLiteral } from "../../plan/expression.ts";
import { type Functions, internal, type Resolver, scalar } from "../declare.ts";
import { buildText, bytesOfWords, compiledLoop, type Write } from "../loops.ts";
import { regexOf } from "./compile.ts";
import { matchLister } from "./matches.ts";
import { piecesOf } from "./replacement.ts";

const TEXT_AND_PATTERN = { text: "STRING", pattern: "STRING" } as const;
/** A constant pattern is compiled while the query is planned, so no row can make it fail. */
const CHECKED = { check: checkPattern, canFail: ({ inputs }: Call) => inputs[1].kind !== "literal" };
const EVERY_MATCH = -1;
const NO_FLAGS = "c";
/** A pattern of ordinary characters, which may be tied to the start or the end. */
const PLAIN_PATTERN = /^(\^?)([^\\^$.|?*+()[\]{}]*)(\$?)$/;

export const regularExpressions: Functions = {
  regexpLike: scalar({
    summary:
      "Whether `pattern` matches anywhere. Patterns have RE2's syntax, which is Java's without lookaheads and " +
      "backreferences. The flags are `i` (ignore case), `c`, `m` and `s`.",
    aliases: ["regexpLikeVar", "regexpMatches"],
    parameters: { ...TEXT_AND_PATTERN, flags: "STRING?" },
    defaults: { flags: NO_FLAGS },
    returns: "BOOLEAN",
    example: ["regexpLike('Apple pie', '^ap+le', 'i')", true],
    expand: (inputs, resolver) => asPlainSearch(inputs, resolver) ?? resolver.apply("matchesRegex", ...inputs),
  }),
  regexpExtract: scalar({
    summary: "A group of the first match, where 0 is all of it, or `otherwise`.",
    aliases: ["regexpExtractVar"],
    parameters: { ...TEXT_AND_PATTERN, group: "INT?", otherwise: "STRING?" },
    defaults: { group: 0, otherwise: "" },
    returns: "STRING",
    example: ["regexpExtract('error 404', '(\\w+) (\\d+)', 2)", "404"],
    ...CHECKED,
    makesNulls: true,
    kernel: compiledLoop(
      [1, 2],
      ([pattern, group]: [string, number], scratch) => extractor(regexOf(pattern), group, scratch, 3),
      { makesNulls: true },
    ),
  }),
  regexpSubstr: scalar({
    summary: "The first match, or NULL.",
    parameters: TEXT_AND_PATTERN,
    returns: "STRING",
    example: ["regexpSubstr('a12b', '\\d+')", "12"],
    ...CHECKED,
    makesNulls: true,
    kernel: compiledLoop([1], ([pattern]: [string], scratch) => extractor(regexOf(pattern), 0, scratch), {
      makesNulls: true,
    }),
  }),
  regexpCount: scalar({
    summary: "The number of matches.",
    parameters: TEXT_AND_PATTERN,
    returns: "INT",
    example: ["regexpCount('a1b22', '\\d+')", 2],
    ...CHECKED,
    kernel: compiledLoop([1], ([pattern]: [string], scratch) => {
      const list = matchLister({ regex: regexOf(pattern), groups: [0] }, scratch);
      return (rows) => {
        const { counts } = list(rows);
        heap.bytes.copyWithin(rows.result, counts, counts + VALUE_BYTES.integer * rows.count);
      };
    }),
  }),
  regexpReplace: scalar({
    summary:
      "Replaces every match from position `from` on; `$1` in `replacement` is a group. " +
      "An `occurrence`, from 0, replaces just that match, and takes `replacement` as it is.",
    aliases: ["regexpReplaceVar"],
    example: ["regexpReplace('2024-01', '(\\d+)-(\\d+)', '$2/$1')", "01/2024"],
    overloads: [
      {
        parameters: { ...TEXT_AND_PATTERN, replacement: "STRING", from: "INT?", occurrence: "INT?", flags: "STRING?" },
        defaults: { from: 0, occurrence: EVERY_MATCH, flags: NO_FLAGS },
        returns: "STRING",
        expand: replaceFrom,
      },
      {
        parameters: { ...TEXT_AND_PATTERN, replacement: "STRING", flags: "STRING" },
        returns: "STRING",
        expand: ([text, pattern, replacement, flags], { apply }) =>
          apply("replaceMatches", text, pattern, replacement, literal(INT, EVERY_MATCH), flags),
      },
    ],
  }),

  matchesRegex: internal({
    parameters: { ...TEXT_AND_PATTERN, flags: "STRING" },
    returns: "BOOLEAN",
    ...CHECKED,
    kernel: compiledLoop([1, 2], ([pattern, flags]: [string, string], scratch) => {
      const list = matchLister({ regex: regexOf(pattern, flags), groups: [], countMax: 1 }, scratch);
      return (rows) => kernels.expression.integersToBooleans(list(rows).counts, rows.count, rows.result);
    }),
  }),
  replaceMatches: internal({
    parameters: { ...TEXT_AND_PATTERN, replacement: "STRING", occurrence: "INT", flags: "STRING" },
    returns: "STRING",
    ...CHECKED,
    kernel: compiledLoop([1, 2, 3, 4], replacer),
  }),
};

function checkPattern({ inputs: [, pattern] }: Call): void {
  if (pattern.kind === "literal" && pattern.value !== null) regexOf(pattern.value as string);
}

/** The kernels are far faster than any regular expression. */
function asPlainSearch([text, pattern, flags]: readonly Expression[], { apply }: Resolver): Expression | undefined {
  const plain = pattern.kind === "literal" && pattern.value !== null && PLAIN_PATTERN.exec(pattern.value as string);
  const mode = flags.kind === "literal" && flags.value;
  if (!plain || (mode !== "c" && mode !== "i")) return undefined;
  const [, atStart, part, atEnd] = plain;
  if (mode === "i") {
    const likePattern = `${atStart ? "" : "%"}${part.replace(/[%_]/g, "\\$&")}${atEnd ? "" : "%"}`;
    return apply("like", text, textLiteral(likePattern));
  }
  if (atStart) return apply(atEnd ? "equals" : "startsWith", text, textLiteral(part));
  return apply(atEnd ? "endsWith" : "contains", text, textLiteral(part));
}

/** A row with no match gets the input at `fallbackIndex`, or else NULL. */
function extractor(regex: RE2JS, group: number, constants: Scratch, fallbackIndex?: number): Write {
  if (group < 0) throw new SoleraError("execution", `The pattern has no group ${group}.`);
  const list =
    group <= regex.groupCount() ? matchLister({ regex, groups: [group], countMax: 1 }, constants) : undefined;
  return (rows) => {
    const { counts, slots } = list?.(rows) ?? {
      counts: rows.scratch.filled(VALUE_BYTES.integer * rows.count, 0),
      slots: 0,
    };
    const fallbacks = fallbackIndex === undefined ? 0 : rows.input(fallbackIndex);
    kernels.string.extractGroups(rows.count, rows.result, rows.resultValidity, counts, slots, fallbacks);
  };
}

function replaceFrom(
  [text, pattern, replacement, from, ...rest]: readonly Expression[],
  { apply }: Resolver,
): Expression {
  const replaced = (searched: Expression) => apply("replaceMatches", searched, pattern, replacement, ...rest);
  if (from.kind === "literal" && from.value === 0) return replaced(text);
  const start = apply("case", apply("less", from, literal(INT, 0)), literal(INT, 0), from);
  return apply("concatenate", apply("left", text, start), replaced(apply("substr", text, start)));
}

function replacer(
  [pattern, replacement, occurrence, flags]: [string, string, number, string],
  constants: Scratch,
  call: Call,
): Write {
  const regex = regexOf(pattern, flags);
  const pieces = occurrence < 0 ? piecesOf(replacement, regex).filter((piece) => piece !== "") : [replacement];
  const groups = [...new Set([0, ...pieces.filter((piece) => typeof piece === "number")])];
  const list = matchLister(
    { regex, groups, ...(occurrence >= 0 && { passedCount: occurrence, countMax: 1 }) },
    constants,
  );
  const words = pieces.flatMap((piece) =>
    typeof piece === "number"
      ? [0, 2 * groups.indexOf(piece)]
      : [constants.copyOf(Buffer.from(piece)), Buffer.byteLength(piece)],
  );
  const template = [2 * groups.length, constants.copyOf(bytesOfWords(words)), pieces.length] as const;
  return (rows) => {
    const { counts, slots } = list(rows);
    buildText(rows, { ...call, name: "regexpReplace" }, (target) =>
      kernels.string.replaceMatches(rows.count, rows.result, target, rows.input(0), counts, slots, ...template),
    );
  };
}
