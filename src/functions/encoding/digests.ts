// The two digests that queries run on whole columns. A call into the runtime for each row costs more than they do.
import { kernels } from "../../memory/arena.ts";
import type { Overload } from "../declare.ts";
import { buildText, bytesOfWords, preparedLoop } from "../loops.ts";

const ROUNDS = 64;

/** What the rounds add, and then the first state, as each standard defines them. */
const CONSTANTS = {
  md5: () => [
    ...Array.from({ length: ROUNDS }, (_, round) => leadingBits(Math.abs(Math.sin(round + 1)))),
    ...[0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476],
  ],
  sha256: () => [...primes(ROUNDS).map(Math.cbrt), ...primes(8).map(Math.sqrt)].map(leadingBits),
};

export function digestByKernel(name: keyof typeof CONSTANTS): { overloads: Overload[] } {
  const kernel = preparedLoop((call, constants) => {
    const words = CONSTANTS[name]();
    const wordCount = words.length - ROUNDS;
    const tables = [
      constants.copyOf(bytesOfWords(words)),
      constants.filled(kernels.string.digestWorkBytes(), 0),
    ] as const;
    return (rows) =>
      buildText(rows, call, (target) => {
        if (target) kernels.string.digest(rows.count, rows.result, target, rows.input(0), wordCount, ...tables);
        return 8 * wordCount * rows.count;
      });
  });
  return {
    overloads: [
      { parameters: { bytes: "BYTES" }, returns: "STRING", kernel },
      { parameters: { text: "STRING" }, returns: "STRING", kernel },
    ],
  };
}

/** The first 32 bits of a number's fraction. */
function leadingBits(number: number): number {
  return Math.floor((number % 1) * 2 ** 32);
}

function primes(count: number): number[] {
  const found: number[] = [];
  for (let number = 2; found.length < count; number++) {
    if (found.every((prime) => number % prime !== 0)) found.push(number);
  }
  return found;
}
