// The program that RE2 compiles a pattern to, and what can be read from it: which characters it tells apart,
// and text that every match holds.
import type { RE2JS } from "re2js";
import { regexOf } from "./compile.ts";

/** As RE2 numbers them. Those from `rune` to `anyButNewline` take a character. */
export const Operation = {
  either: 1,
  eitherOrMatch: 2,
  capture: 3,
  assertion: 4,
  fail: 5,
  match: 6,
  nothing: 7,
  rune: 8,
  oneRune: 9,
  anyButNewline: 11,
} as const;

export const Assertion = { lineStart: 1, lineEnd: 2, textStart: 4, textEnd: 8, boundary: 16, noBoundary: 32 } as const;

/** `arg` is the second choice, the slot of a capture, the bits of an assertion, or whether one rune ignores case. */
type Instruction = Readonly<{ op: number; out: number; arg: number; runes: ArrayLike<number> }>;

export type Program = Readonly<{ inst: readonly Instruction[]; start: number; numLb: number; startCond(): number }>;

/** Characters that no instruction or assertion tells apart. `takers` are the instructions that take them. */
export type CharacterClass = Readonly<{ example: number; takers: ReadonlySet<number> }>;

/** `ranges` gives the class of each run of code points by its first, in order. */
export type Alphabet = Readonly<{ classes: readonly CharacterClass[]; ranges: ReadonlyMap<number, number> }>;

export const ASCII_END = 0x80;
export const NEWLINE = 0x0a;
const CODE_POINT_MAX = 0x10ffff;

export function programOf(regex: RE2JS): Program {
  return regex.re2().prog;
}

export function takesCharacter({ op }: Instruction): boolean {
  return op >= Operation.rune && op <= Operation.anyButNewline;
}

export function isChoice({ op }: Instruction): boolean {
  return op === Operation.either || op === Operation.eitherOrMatch;
}

export function isWordCharacter(codePoint: number): boolean {
  return codePoint >= 0 && /\w/.test(String.fromCodePoint(codePoint));
}

export function alphabetOf({ inst }: Program): Alphabet {
  const taking = [...inst.keys()].filter((index) => takesCharacter(inst[index]));
  const sets = Array.from(
    Map.groupBy(taking, (index) => `${inst[index].arg} ${inst[index].runes}`).values(),
    (same) => ({
      instructions: same,
      edges: new Set(edgesOf(inst[same[0]])),
    }),
  );
  const firsts = new Set([...Array(ASCII_END + 1).keys(), ...sets.flatMap(({ edges }) => [...edges])]);
  firsts.delete(CODE_POINT_MAX + 1);

  const classes: CharacterClass[] = [];
  const indexes = new Map<string, number>();
  const ranges = new Map<number, number>();
  let isInside = sets.map(() => false);
  for (const first of [...firsts].sort((left, right) => left - right)) {
    isInside = sets.map(({ edges }, index) => isInside[index] !== edges.has(first));
    const index = indexes.getOrInsertComputed(`${isInside} ${first === NEWLINE} ${isWordCharacter(first)}`, () => {
      const takers = new Set(sets.flatMap(({ instructions }, set) => (isInside[set] ? instructions : [])));
      return classes.push({ example: first, takers }) - 1;
    });
    ranges.set(first, index);
  }
  return { classes, ranges };
}

/** The code points at which the instruction's characters begin and cease. */
function edgesOf({ runes, arg }: Instruction): number[] {
  if (runes.length !== 1) return Array.from(runes, (rune, index) => rune + (index % 2));
  if (arg === 0) return [runes[0], runes[0] + 1];
  // RE2 spells out a letter's cases only in a class, and takes a class of just those for the letter again.
  const { inst, start } = programOf(regexOf(String.raw`[\x00\x{${runes[0].toString(16)}}]`, "i"));
  return edgesOf(inst[start]).slice(2);
}

/** The longest run of characters that every match holds, and whether every match begins with it. */
export function requiredText(program: Program): Readonly<{ text: string; leads: boolean }> {
  let longest = { text: "", leads: false };
  const leader = pastCaptures(program, program.start);
  const covered = new Set<number>();
  for (const first of program.inst.keys()) {
    if (program.inst[first].op !== Operation.oneRune || covered.has(first) || canMatchWithout(program, first)) continue;
    let text = "";
    for (let index = first; program.inst[index].op === Operation.oneRune; ) {
      covered.add(index);
      text += String.fromCodePoint(program.inst[index].runes[0]);
      index = pastCaptures(program, program.inst[index].out);
    }
    if (text.length > longest.text.length && text.isWellFormed()) longest = { text, leads: first === leader };
  }
  return longest;
}

function pastCaptures({ inst }: Program, first: number): number {
  let index = first;
  while (inst[index].op === Operation.capture || inst[index].op === Operation.nothing) index = inst[index].out;
  return index;
}

function canMatchWithout({ inst, start }: Program, avoided: number): boolean {
  const reached = new Set([start]);
  for (const index of reached) {
    if (index === avoided) continue;
    if (inst[index].op === Operation.match) return true;
    reached.add(inst[index].out);
    if (isChoice(inst[index])) reached.add(inst[index].arg);
  }
  return false;
}
