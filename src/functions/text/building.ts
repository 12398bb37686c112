// Functions that make new strings.
import { STRING } from "../../columns/types.ts";
import type { Pointer } from "../../columns/vector.ts";
import { SoleraError } from "../../errors/errors.ts";
import { kernels } from "../../memory/arena.ts";
import { type Expression, textLiteral } from "../../plan/expression.ts";
import { type Functions, internal, type Overload, type Resolver, scalar } from "../declare.ts";
import { buildText, builtText, loop, preparedLoop, writeWithFallback } from "../loops.ts";

const OF_TEXT = { parameters: { text: "STRING" }, returns: "STRING" } as const;
const EMPTY = textLiteral("");
/** Fewer rows beyond ASCII in a batch are not worth a table of their letters. */
const WIDE_ROWS_MIN = 32;
const NORMAL_FORMS = ["NFC", "NFD", "NFKC", "NFKD"];

export const building: Functions = {
  concatenate: scalar({
    summary: "`a || b`, for strings, bytes or arrays.",
    example: ["'a' || 1 || 'b'", "a1b"],
    overloads: [
      { parameters: { a: "STRING", b: "...STRING" }, returns: "STRING", expand: joined },
      { parameters: { a: "BYTES", b: "...BYTES" }, returns: "BYTES", expand: joined },
      { parameters: { a: "ARRAY", b: "ARRAY" }, expand: (arrays, { apply }) => apply("arrayConcat", ...arrays) },
    ],
  }),
  concat: scalar({
    summary: "The texts end to end. **The third of exactly three is a separator** between the other two, as in Pinot.",
    parameters: { texts: "...STRING" },
    returns: "STRING",
    example: ["concat('a', 'b', '-')", "a-b"],
    expand: (texts, resolver) => joined(texts.length === 3 ? [texts[0], texts[2], texts[1]] : texts, resolver),
  }),
  concatWS: scalar({
    summary: "The texts with `separator` between them. NULL if any is, as in Pinot.",
    parameters: { separator: "STRING", texts: "...STRING" },
    returns: "STRING",
    example: ["concatWS('/', 'a', 'b', 'c')", "a/b/c"],
    expand: ([separator, ...texts], resolver) => joined(texts.flatMap((text) => [separator, text]).slice(1), resolver),
  }),
  lower: scalar({
    summary: "In lower case.",
    aliases: ["lcase"],
    example: ["lower('ÅB')", "åb"],
    ...changingCase("A", (text) => text.toLowerCase()),
  }),
  upper: scalar({
    summary: "In upper case.",
    aliases: ["ucase"],
    example: ["upper('straße')", "STRASSE"],
    ...changingCase("a", (text) => text.toUpperCase()),
  }),
  initcap: scalar({
    summary: "In lower case, with a capital after each white space and at the start.",
    example: ["initcap('big BAD wolf')", "Big Bad Wolf"],
    ...OF_TEXT,
    canFail: false,
    evaluate: (text: string) => text.toLowerCase().replace(/(?<!\S)\S/gu, (first) => first.toUpperCase()),
  }),
  reverse: scalar({
    summary: "The code points in reverse order.",
    example: ["reverse('né😀')", "😀én"],
    ...OF_TEXT,
    kernel: builtText((rows, target) => kernels.string.reverse(rows.count, rows.result, target, rows.input(0))),
  }),
  replace: scalar({
    summary: "Replaces every `part`.",
    parameters: { text: "STRING", part: "STRING", replacement: "STRING" },
    returns: "STRING",
    example: ["replace('banana', 'an', 'o')", "booa"],
    kernel: builtText(({ count, result, input }, target) =>
      kernels.string.replace(count, result, target, input(0), input(1), input(2)),
    ),
  }),
  remove: scalar({
    summary: "Removes every `part`.",
    parameters: { text: "STRING", part: "STRING" },
    returns: "STRING",
    example: ["remove('banana', 'a')", "bnn"],
    expand: ([text, part], { apply }) => apply("replace", text, part, EMPTY),
  }),
  translate: scalar({
    summary: "Replaces each character of `from` by the one at its place in `to`, or by nothing.",
    parameters: { text: "STRING", from: "STRING", to: "STRING" },
    returns: "STRING",
    example: ["translate('banana', 'nba', 'lB')", "Bll"],
    canFail: false,
    evaluate(text: string, from: string, to: string) {
      const targets = [...to];
      const replacements = new Map([...from].map((source, index) => [source, targets[index] ?? ""] as const).reverse());
      return Array.from(text, (character) => replacements.get(character) ?? character).join("");
    },
  }),
  overlay: scalar({
    summary: "Puts `replacement` in place of `length` characters from position `from`, where the first is 1.",
    parameters: { text: "STRING", replacement: "STRING", from: "INT", length: "INT?" },
    returns: "STRING",
    example: ["overlay('solera', 'ON', 3)", "soONra"],
    canFail: false,
    evaluate(text: string, replacement: string, from: number, length = replacement.length) {
      const start = Math.max(from - 1, 0);
      return text.slice(0, start) + replacement + text.slice(start + Math.max(length, 0));
    },
  }),
  repeat: scalar({
    summary: "Joins `times` copies of `text`.",
    example: ["repeat('ab', '-', 2)", "ab-ab"],
    overloads: [
      {
        parameters: { text: "STRING", times: "INT" },
        returns: "STRING",
        expand: ([text, times], { apply }) => apply("repeat", text, EMPTY, times),
      },
      {
        parameters: { text: "STRING", separator: "STRING", times: "INT" },
        returns: "STRING",
        kernel: builtText(({ count, result, input, validity }, target) =>
          kernels.string.repeat(count, result, target, input(0), input(1), input(2), validity),
        ),
      },
    ],
  }),
  space: scalar({
    summary: "`count` spaces.",
    parameters: { count: "INT" },
    returns: "STRING",
    example: ["space(2) || 'a'", "  a"],
    expand: ([count], { apply }) => apply("repeat", textLiteral(" "), count),
  }),
  lpad: scalar({
    summary: "Fills up to `size` at the start. It never shortens.",
    example: ["lpad('7', 3, '0')", "007"],
    ...padding(true),
  }),
  rpad: scalar({
    summary: "Fills up to `size` at the end. It never shortens.",
    example: ["rpad('a', 4, 'xy')", "axyx"],
    ...padding(false),
  }),
  chr: scalar({
    summary: "The character with this code point.",
    parameters: { codePoint: "INT" },
    returns: "STRING",
    example: ["chr(229)", "å"],
    evaluate: (codePoint: number) => String.fromCodePoint(codePoint),
  }),
  normalize: scalar({
    summary: `In a Unicode normal form: ${NORMAL_FORMS.join(", ")}.`,
    parameters: { text: "STRING", form: "STRING?" },
    defaults: { form: "NFC" },
    returns: "STRING",
    example: ["normalize('ﬁn', 'NFKC')", "fin"],
    evaluate(text: string, form: string) {
      if (NORMAL_FORMS.includes(form.toUpperCase())) return text.normalize(form.toUpperCase());
      throw new SoleraError("execution", `'${form}' is not one of the normal forms ${NORMAL_FORMS.join(", ")}.`);
    },
  }),

  joinTexts: internal({
    parameters: { parts: "...ANY" },
    returns: ([first]) => (first.type.name === "BYTES" ? first.type : STRING),
    kernel: loop((rows, target) => {
      const vectors = Uint32Array.from(target.inputs, (_, index) => rows.input(index));
      const parts = rows.scratch.copyOf(new Uint8Array(vectors.buffer));
      buildText(rows, target, (bytes) => kernels.string.concat(rows.count, rows.result, bytes, parts, vectors.length));
    }),
  }),
};

/** One call for a whole chain, so that each byte is copied once. */
function joined(parts: readonly Expression[], { apply }: Resolver): Expression {
  return apply(
    "joinTexts",
    ...parts.flatMap((part) => (part.kind === "call" && part.name === "joinTexts" ? part.inputs : [part])),
  );
}

function padding(atStart: boolean): Overload {
  return {
    parameters: { text: "STRING", size: "INT", filler: "STRING?" },
    defaults: { filler: " " },
    returns: "STRING",
    kernel: builtText(({ count, result, input, validity }, target) =>
      kernels.string.pad(count, result, target, input(0), input(1), input(2), validity, atStart),
    ),
  };
}

/** The kernels do the letters that keep their width, and leave the rows with others to the runtime. */
function changingCase(firstLetter: string, change: (text: string) => string): Overload {
  let wideCases: Uint8Array | undefined;
  const kernel = preparedLoop((call, constants) => {
    let table: Pointer = 0;
    return (rows) => {
      const { count, result, input } = rows;
      const changeUsual = (pending: Pointer) => {
        buildText(rows, call, (bytes) =>
          kernels.string.changeCase(count, result, bytes, input(0), firstLetter.charCodeAt(0)),
        );
        kernels.string.keepNonAscii(count, pending, input(0));
        if (!table && kernels.filter.countSet(pending, count) < WIDE_ROWS_MIN) return;
        wideCases ??= tableOfCases(change);
        table ||= constants.copyOf(wideCases);
        kernels.string.changeWideCase(count, result, pending, table);
      };
      writeWithFallback(rows, call, changeUsual, change);
    };
  });
  return { ...OF_TEXT, kernel };
}

/** What `changeWideCase` reads. A capital sigma's lower case depends on what is around it. */
function tableOfCases(change: (text: string) => string): Uint8Array {
  const table = Uint16Array.from({ length: 2 ** 16 }, (_, codePoint) => {
    const character = String.fromCharCode(codePoint);
    const changed = change(character);
    if (changed === character) return codePoint;
    const isSimple =
      changed.length === 1 && character !== "Σ" && Buffer.byteLength(changed) === Buffer.byteLength(character);
    return isSimple ? changed.charCodeAt(0) : 0;
  });
  return new Uint8Array(table.buffer);
}
