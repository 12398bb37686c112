// The runtime's regular expressions stand in for RE2's only where they agree, and where they cannot blow up.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { regexOf } from "../../../src/functions/text/regex.ts";
import { tameRegex } from "../../../src/functions/text/tame-regex.ts";

const PARTS = String.raw`a b K é 😀 - . \. \d \w \W \s \S [a-c] [^a] [\d_-] [^/] * + ? *? +? {2} {1,2} ( (?: ) | ^ $ \b`;
const joined = (parts, maxLength) => fc.array(fc.constantFrom(...parts), { maxLength }).map((all) => all.join(""));
const patterns = joined(PARTS.split(" "), 7);
const texts = joined([..."aabbAkKKſÉé😀1_-./ \n\r\u00a0\v"], 10);

function allMatches(matcher) {
  const found = [];
  while (matcher.find()) {
    found.push([
      matcher.start(),
      ...Array.from({ length: matcher.groupCount() + 1 }, (_, group) => matcher.group(group)),
    ]);
  }
  return found;
}

test("matches and groups are RE2's", async () => {
  let tameCount = 0;
  const property = fc.property(
    patterns,
    fc.constantFrom("", "i"),
    fc.array(texts, { minLength: 5 }),
    (pattern, flags, all) => {
      let regex = null;
      try {
        regex = regexOf(pattern, flags);
      } catch (error) {
        expect(error.message).toStartWith("Bad regular expression");
        return;
      }
      if (tameRegex(pattern, false)) tameCount++;
      for (const text of all) {
        expect(regex.test(text)).toBe(regex.linear.test(text));
        expect(allMatches(regex.matcher(text))).toEqual(allMatches(regex.linear.matcher(text)));
      }
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 3000 });
  expect(tameCount).toBeGreaterThan(500);
});

test("nested repetition is left to RE2, and many repetitions get only short texts", () => {
  expect(tameRegex("(a+)+$", false)).toBeUndefined();
  expect(tameRegex("(a|a)*b", false)).toBeUndefined();
  expect(tameRegex("a?".repeat(30), false).textLengthMax).toBe(-1);
  expect(tameRegex(".*a.*b.*c", false).textLengthMax).toBe(71);
  expect(tameRegex("id=([0-9]+)", false).textLengthMax).toBe(65_535);
});
