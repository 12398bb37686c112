// Compiles patterns whose digits all lie at fixed places into the layouts that `asm/time/read.ts` reads.
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Reader } from "../loops.ts";
import { tokensOf } from "./pattern.ts";

/** In the kernel's order, each with the widths that it may have. The first three are required. */
const FIELDS = [/^yyyy$/, /^MM$/, /^dd$/, /^HH$/, /^mm$/, /^ss$/, /^S{1,3}$/];
const DIGIT = ["0".charCodeAt(0), 9];
const LENGTH_MAX = 255;

type Layout = Readonly<{ allowed: Uint8Array; places: Uint8Array }>;

/** It tries each of the patterns that has such a layout, and reads the times as UTC. */
export function layoutReader(patterns: readonly string[], constants: Scratch): Reader {
  const layouts = patterns
    .flatMap((pattern) => layoutOf(pattern) ?? [])
    .map(({ allowed, places }) => [constants.copyOf(allowed), allowed.length / 2, constants.copyOf(places)]);
  return ({ count, result, input }, pending) => {
    for (const [allowed, length, places] of layouts) {
      kernels.time.readLayout(count, result, input(0), pending, allowed, length, places);
    }
  };
}

function layoutOf(pattern: string): Layout | undefined {
  const allowed: (readonly number[])[] = [];
  const places = FIELDS.map(() => ({ offset: 0, width: 0 }));
  for (const { letter, width, text } of tokensOf(pattern)) {
    if (letter === "") {
      allowed.push(...Array.from(Buffer.from(text), (byte) => [byte, 0]));
      continue;
    }
    const field = FIELDS.findIndex((widths) => widths.test(letter.repeat(width)));
    if (field < 0) return undefined;
    places[field] = { offset: allowed.length, width };
    allowed.push(...Array(width).fill(DIGIT));
  }
  if (allowed.length > LENGTH_MAX || places.slice(0, 3).some(({ width }) => width === 0)) return undefined;
  return {
    allowed: Uint8Array.from(allowed.flat()),
    places: Uint8Array.from(places.flatMap(({ offset, width }) => [offset, width])),
  };
}
