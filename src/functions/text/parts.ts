// Functions that take a string apart at delimiters, or into runs of characters.
import { STRING } from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import { assembled, listViews } from "../collections/assemble.ts";
import { type Functions, scalar } from "../declare.ts";
import { loop, TEXT_BYTES_MAX, textTooLong } from "../loops.ts";

export const parts: Functions = {
  split: scalar({
    summary:
      "The parts between delimiters. As in Pinot, an empty part is kept only at the end. " +
      "With a positive `limit`, the last part is all that is left.",
    aliases: ["stringToArray"],
    parameters: { text: "STRING", delimiter: "STRING", limit: "INT?" },
    defaults: { limit: 0 },
    returns: "STRING ARRAY",
    example: ["split('a,,b,', ',')", ["a", "b", ""]],
    kernel: () => (batch) => {
      const { rowCount, validity, input } = batch;
      const inputs = [input(0).values, input(1).values, input(2).values] as const;
      const parts = listViews(batch, (...room) => kernels.string.listParts(rowCount, validity, ...inputs, ...room));
      return { values: assembled(STRING, parts, batch), validity };
    },
  }),
  substringIndex: scalar({
    summary: "What is before the `count`th delimiter, or after it counting from the end if `count` is negative.",
    parameters: { text: "STRING", delimiter: "STRING", count: "INT" },
    returns: "STRING",
    example: ["substringIndex('www.example.org', '.', -2)", "example.org"],
    kernel: loop(({ count, result, input }) =>
      kernels.string.substringIndex(count, result, input(0), input(1), input(2)),
    ),
  }),
  firstLine: scalar({
    summary: "What is before the first line break.",
    parameters: { text: "STRING" },
    returns: "STRING",
    example: ["firstLine('a' || chr(10) || 'b')", "a"],
    canFail: false,
    evaluate: (text: string) => text.split(/[\r\n]/, 1)[0],
  }),
  prefixes: scalar({
    summary: "The prefixes of up to `longest` characters, each after `marker`.",
    aliases: ["prefixesWithPrefix"],
    parameters: { text: "STRING", longest: "INT", marker: "STRING?" },
    returns: "STRING ARRAY",
    example: ["prefixes('solera', 2)", ["s", "so"]],
    canFail: false,
    evaluate: (text: string, longest: number, marker = "") =>
      runsOf("prefixes", text, 1, longest, (characters, length) => [marker + characters.slice(0, length).join("")]),
  }),
  suffixes: scalar({
    summary: "The suffixes of up to `longest` characters, each before `marker`.",
    aliases: ["suffixesWithSuffix"],
    parameters: { text: "STRING", longest: "INT", marker: "STRING?" },
    returns: "STRING ARRAY",
    example: ["suffixes('solera', 2)", ["a", "ra"]],
    canFail: false,
    evaluate: (text: string, longest: number, marker = "") =>
      runsOf("suffixes", text, 1, longest, (characters, length) => [characters.slice(-length).join("") + marker]),
  }),
  uniqueNgrams: scalar({
    summary: "The distinct runs of `shortest` characters, or of `shortest` to `longest`.",
    parameters: { text: "STRING", shortest: "INT", longest: "INT?" },
    returns: "STRING ARRAY",
    example: ["uniqueNgrams('banana', 2)", ["ba", "an", "na"]],
    canFail: false,
    evaluate: (text: string, shortest: number, longest = shortest) =>
      runsOf("uniqueNgrams", text, shortest, longest, ngrams),
  }),
};

/** The distinct runs that `runs` gives for each length. There can be quadratically many bytes, hence the limit. */
function runsOf(
  name: string,
  text: string,
  shortest: number,
  longest: number,
  runs: (characters: readonly string[], length: number) => Iterable<string>,
): string[] {
  const characters = [...text];
  const found = new Set<string>();
  let size = 0;
  for (let length = Math.max(shortest, 1); length <= Math.min(longest, characters.length); length++) {
    for (const run of runs(characters, length)) {
      size += run.length;
      if (size > TEXT_BYTES_MAX) throw textTooLong(name);
      found.add(run);
    }
  }
  return [...found];
}

function* ngrams(characters: readonly string[], length: number): Iterable<string> {
  for (let start = 0; start + length <= characters.length; start++)
    yield characters.slice(start, start + length).join("");
}
