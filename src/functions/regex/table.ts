// Lays a regular expression's automaton out as the table that `asm/string/automaton.ts` reads.
import type { RE2JS } from "re2js";
import { bytesOfWords } from "../loops.ts";
import { buildAutomaton, type Origin, type Step } from "./automaton.ts";
import { type Alphabet, ASCII_END, Assertion, alphabetOf, type Program, programOf, requiredText } from "./program.ts";

const Flag = { matches: 1, ends: 2, isNoted: 4, skips: 8 } as const;
const HEADER_BYTES = ASCII_END + 32;
const SET_BYTES = 32;
const STEP_BYTES = 8;
/** Leaves the low bits of a state's offset for flags. */
const STATE_ALIGNMENT = 16;
/** A slot is a bit of a word. */
const GROUPS_MAX = 16;
const INSTRUCTIONS_MAX = 2000;
/** A state that fewer characters leave as it is seldom lasts long enough to be worth skipping through. */
const SKIPPED_CHARACTERS_MIN = 8;
const LITERAL_LENGTH_MIN = 2;

const tables = new WeakMap<RE2JS, Map<string, Uint8Array | undefined>>();

/** The table finds `groups`, in that order. Nothing for a pattern that looks behind or has too many states. */
export function tableOf(regex: RE2JS, groups: readonly number[]): Uint8Array | undefined {
  const known = tables.getOrInsertComputed(regex, () => new Map());
  return known.getOrInsertComputed(groups.join(), () => layOut(programOf(regex), groups));
}

function layOut(program: Program, groups: readonly number[]): Uint8Array | undefined {
  if (program.numLb > 0 || program.inst.length > INSTRUCTIONS_MAX || groups.length > GROUPS_MAX) return undefined;
  const alphabet = alphabetOf(program);
  const automaton = buildAutomaton(program, alphabet.classes, groups);
  if (!automaton) return undefined;

  const stepCount = alphabet.classes.length + 1;
  const stateBytes = Math.ceil((SET_BYTES + STEP_BYTES * stepCount) / STATE_ALIGNMENT) * STATE_ALIGNMENT;
  const offsetOf = (state: number) => HEADER_BYTES + stateBytes * state;
  const head = Buffer.alloc(offsetOf(automaton.states.length));
  const tail: number[] = [];
  const offsets = new Map<string, number>();
  const append = (words: readonly number[]) =>
    offsets.getOrInsertComputed(words.join(), () => {
      for (const word of words) tail.push(word);
      return head.length + 4 * (tail.length - words.length);
    });

  const sets = automaton.states.map((steps, state) => skippedSet(steps, state, alphabet));
  const entryOf = (state: number) => offsetOf(state) | (sets[state] ? Flag.skips : 0);
  for (const [state, steps] of automaton.states.entries()) {
    head.set(sets[state] ?? [], offsetOf(state));
    for (const [index, step] of steps.entries()) {
      const place = offsetOf(state) + SET_BYTES + STEP_BYTES * index;
      const flags = (step.match ? Flag.matches : 0) | (isNoted(step) ? Flag.isNoted : 0);
      head.writeUInt32LE((step.next === undefined ? Flag.ends : entryOf(step.next)) | flags, place);
      if (flags !== 0) head.writeUInt32LE(append([step.match, ...step.origins].flatMap(pairOf)), place + 4);
    }
  }

  const ranges = [...alphabet.ranges];
  const wideRanges = ranges.slice(ASCII_END);
  const [startsOffset, rangesOffset] = [append(automaton.starts.map(entryOf)), append(wideRanges.flat())];
  const { text, leads } = literalOf(program);
  const literalOffset = head.length + 4 * tail.length;
  const fields = [stepCount - 1, 2 * groups.length, startsOffset, rangesOffset, wideRanges.length, literalOffset];
  head.set(ranges.slice(0, ASCII_END).map(([, index]) => index));
  head.set(bytesOfWords([...fields, Buffer.byteLength(text), Number(leads)]), ASCII_END);
  return Buffer.concat([head, bytesOfWords(tail), Buffer.from(text)]);
}

function pairOf(origin: Origin | undefined): number[] {
  return [origin?.parent ?? 0, origin?.slots ?? 0];
}

/** Most steps leave each thread at its index and set no slot. Walking back can pass over those. */
function isNoted({ origins }: Step): boolean {
  return origins.some(({ parent, slots }, index) => parent !== index || slots !== 0);
}

/** The characters that leave a state as it is. Those beyond ASCII are in it all together, or not at all. */
function skippedSet(steps: readonly Step[], state: number, { ranges }: Alphabet): Uint8Array | undefined {
  const stays = steps.map((step) => step.next === state && !step.match && !isNoted(step));
  if (!stays.includes(true)) return undefined;
  const set = new Uint8Array(SET_BYTES).fill(ASCII_END, SET_BYTES / 2);
  let count = 0;
  for (const [first, index] of ranges) {
    if (first >= ASCII_END && !stays[index]) set.fill(0, SET_BYTES / 2);
    if (first >= ASCII_END || !stays[index]) continue;
    set[first & 15] |= 1 << (first >> 4);
    count++;
  }
  return count >= SKIPPED_CHARACTERS_MIN ? set : undefined;
}

/** A pattern that is tied to the start mostly fails sooner than a search would. */
function literalOf(program: Program): ReturnType<typeof requiredText> {
  const required = (program.startCond() & Assertion.textStart) === 0 ? requiredText(program) : undefined;
  return required && required.text.length >= LITERAL_LENGTH_MIN ? required : { text: "", leads: false };
}
