// Compiles a pattern into the steps by which `asm/time/write.ts` writes times.
import { STRING } from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { vectorOf } from "../../memory/values.ts";
import type { Call } from "../../plan/expression.ts";
import { buildText, bytesOfWords, type Write } from "../loops.ts";
import { abbreviated, namesOf, type Token, tokensOf } from "./pattern.ts";

/** In the order of `Field` in the kernel. Most go by the pattern letters that stand for them. */
const FIELDS = [
  ...["none", "y", "Y", "yy", "x", "xx", "C", "G", "M", "w", "D", "d", "e", "a", "H", "k", "K", "h", "m", "s"],
  ...["S", "SS", "SSS", "isBehind", "offsetHours", "offsetMinutes", "row"],
];

/** The inputs of the call. The last three describe each row's zone. */
export const Input = { pattern: 0, local: 1, time: 2, zoneId: 3, shortName: 4, longName: 5 } as const;

/** More than a year with its sign, a name of a month or a name of a zone takes. */
const STEP_BYTES_MAX = { number: 10, zone: 64 };

/** It writes a number, or the string at that number among `strings`, or each row's string of an `input`. */
type Step = Readonly<{ field: string; width?: number; strings?: readonly string[]; input?: number }>;

export function compileWriter([pattern]: [string], scratch: Scratch, call: Call): Write {
  const steps = tokensOf(pattern).flatMap(stepsOf);
  const tables = steps.map(({ strings }) => (strings ? vectorOf(STRING, strings, scratch).values : 0));
  const rowBytes = steps.reduce(
    (total, { input }) => total + STEP_BYTES_MAX[input ? "zone" : "number"],
    Buffer.byteLength(pattern),
  );
  return (rows) => {
    const { count, result, input } = rows;
    const words = steps.flatMap((step, index) => [
      FIELDS.indexOf(step.field),
      step.width ?? 0,
      step.input ? input(step.input) : tables[index],
    ]);
    const program = rows.scratch.copyOf(bytesOfWords(words));
    buildText(rows, call, (target) => {
      if (target)
        kernels.time.writeTimes(count, result, target, input(Input.local), input(Input.time), program, steps.length);
      return count * rowBytes;
    });
  };
}

function stepsOf(token: Token): Step[] {
  const { letter, width, text } = token;
  const names = namesOf(token);
  if (names) return [{ field: letter === "E" ? "e" : letter, strings: width > 3 ? names : names.map(abbreviated) }];
  if (letter === "") return [fixed(text)];
  if (letter === "z") return [{ field: "row", input: width > 3 ? Input.longName : Input.shortName }];
  if (letter === "Z" && width > 2) return [{ field: "row", input: Input.zoneId }];
  if (letter === "Z") {
    const sign = { field: "isBehind", strings: ["+", "-"] };
    return [
      sign,
      { field: "offsetHours", width: 2 },
      fixed(width === 2 ? ":" : ""),
      { field: "offsetMinutes", width: 2 },
    ];
  }
  if (letter === "S") {
    const digits = Math.min(width, 3);
    return [{ field: "S".repeat(digits), width: digits }, fixed("0".repeat(width - digits))];
  }
  const isShortYear = width === 2 && "yYx".includes(letter);
  return [{ field: isShortYear ? letter.toLowerCase().repeat(2) : letter, width }];
}

function fixed(text: string): Step {
  return { field: "none", strings: [text] };
}
