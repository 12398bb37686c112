// Functions that search with a regular expression.
import { STRING } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Call, type Expression, literal } from "../../plan/expression.ts";
import { type Functions, internal, type Resolver, scalar } from "../declare.ts";
import { TEXT_BYTES_MAX, textTooLong } from "../loops.ts";
import { type Matcher, regexOf } from "./regex.ts";

const TEXT_AND_PATTERN = { text: "STRING", pattern: "STRING" } as const;
/** A constant pattern is compiled while the query is planned, so no row can make it fail. */
const CHECKED = { check: checkPattern, canFail: ({ inputs }: Call) => inputs[1].kind !== "literal" };
const EVERY_MATCH = -1;
/** A pattern of ordinary characters, which may be tied to the start or the end. */
const PLAIN_PATTERN = /^(\^?)([^\\^$.|?*+()[\]{}]*)(\$?)$/;
const REPLACEMENT_TOKEN = /\\([\s\S])|\$(\d+)|\$\{(\w+)\}/g;

export const regularExpressions: Functions = {
  regexpLike: scalar({
    summary:
      "Whether `pattern` matches anywhere. Patterns have RE2's syntax, which is Java's without lookaheads and " +
      "backreferences. The flags are `i` (ignore case), `c`, `m` and `s`.",
    aliases: ["regexpLikeVar", "regexpMatches"],
    parameters: { ...TEXT_AND_PATTERN, flags: "STRING?" },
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
    evaluate(text: string, pattern: string, group: number, otherwise: string) {
      const matcher = regexOf(pattern).matcher(text);
      return group <= matcher.groupCount() && matcher.find() ? matcher.group(group) : otherwise;
    },
  }),
  regexpSubstr: scalar({
    summary: "The first match, or NULL.",
    parameters: TEXT_AND_PATTERN,
    returns: "STRING",
    example: ["regexpSubstr('a12b', '\\d+')", "12"],
    ...CHECKED,
    evaluate: (text: string, pattern: string) => matches(text, pattern).next().value?.group() ?? null,
  }),
  regexpCount: scalar({
    summary: "The number of matches.",
    parameters: TEXT_AND_PATTERN,
    returns: "INT",
    example: ["regexpCount('a1b22', '\\d+')", 2],
    ...CHECKED,
    evaluate: (text: string, pattern: string) => [...matches(text, pattern)].length,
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
        returns: "STRING",
        ...CHECKED,
        evaluate: replaceMatches,
      },
      {
        parameters: { ...TEXT_AND_PATTERN, replacement: "STRING", flags: "STRING" },
        returns: "STRING",
        ...CHECKED,
        evaluate: (text: string, pattern: string, replacement: string, flags: string) =>
          replaceMatches(text, pattern, replacement, 0, EVERY_MATCH, flags),
      },
    ],
  }),

  matchesRegex: internal({
    parameters: { ...TEXT_AND_PATTERN, flags: "STRING?" },
    returns: "BOOLEAN",
    ...CHECKED,
    evaluate: (text: string, pattern: string, flags?: string) => regexOf(pattern, flags).test(text),
  }),
};

function checkPattern({ inputs: [, pattern] }: Call): void {
  if (pattern.kind === "literal" && pattern.value !== null) regexOf(pattern.value as string);
}

/** The kernels are far faster than any regular expression. */
function asPlainSearch([text, pattern, flags]: readonly Expression[], { apply }: Resolver): Expression | undefined {
  const plain = pattern.kind === "literal" && pattern.value !== null && PLAIN_PATTERN.exec(pattern.value as string);
  const mode = flags ? flags.kind === "literal" && flags.value : "c";
  if (!plain || (mode !== "c" && mode !== "i")) return undefined;
  const [, atStart, part, atEnd] = plain;
  if (mode === "i") {
    const likePattern = `${atStart ? "" : "%"}${part.replace(/[%_]/g, "\\$&")}${atEnd ? "" : "%"}`;
    return apply("like", text, literal(STRING, likePattern));
  }
  if (atStart) return apply(atEnd ? "equals" : "startsWith", text, literal(STRING, part));
  return apply(atEnd ? "endsWith" : "contains", text, literal(STRING, part));
}

/** Gives one matcher over and over, at each match in turn. */
function* matches(text: string, pattern: string, flags?: string): Generator<Matcher, undefined> {
  const matcher = regexOf(pattern, flags).matcher(text);
  while (matcher.find()) yield matcher;
}

function replaceMatches(
  text: string,
  pattern: string,
  replacement: string,
  from = 0,
  occurrence = EVERY_MATCH,
  flags = "",
): string {
  const searched = text.slice(Math.max(from, 0));
  let result = text.slice(0, Math.max(from, 0));
  let copied = 0;
  let index = 0;
  const isLiteral = occurrence >= 0 || !(replacement.includes("$") || replacement.includes("\\"));
  for (const match = regexOf(pattern, flags).matcher(searched); match.find(); ) {
    if (occurrence >= 0 && index++ < occurrence) continue;
    result += searched.slice(copied, match.start()) + (isLiteral ? replacement : filledIn(replacement, match));
    copied = match.end();
    if (result.length > TEXT_BYTES_MAX) throw textTooLong("regexpReplace");
    if (occurrence >= 0) break;
  }
  return result + searched.slice(copied);
}

function filledIn(replacement: string, match: Matcher): string {
  return replacement.replace(REPLACEMENT_TOKEN, (_, escaped?: string, digits?: string, name?: string) => {
    if (digits === undefined) return escaped ?? match.group(name) ?? "";
    // As in Java, `$12` is group 1 and a 2 unless there are twelve groups.
    let length = digits.length;
    while (length > 0 && Number(digits.slice(0, length)) > match.groupCount()) length--;
    if (length === 0) throw new SoleraError("execution", `The pattern has no group ${digits} for the replacement.`);
    return (match.group(Number(digits.slice(0, length))) ?? "") + digits.slice(length);
  });
}
