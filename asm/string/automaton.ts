// Runs the automaton of a regular expression, which `src/functions/regex/automaton.ts` builds and `table.ts` lays out.
// It reads each character once, and notes the few steps that bear on groups. Walking those backwards gives the groups.
import { get, put } from "../common/vector";
import { find, NOT_FOUND } from "./search";
import { codePointAt, widthOf } from "./units";

// The header. Before these, each ASCII character has a byte with its class. Offsets count from the table's start.
const END_CLASS = 128;
const SLOT_COUNT = 132;
const STARTS_OFFSET = 136;
const RANGES_OFFSET = 140;
const RANGE_COUNT = 144;
const LITERAL_OFFSET = 148;
const LITERAL_LENGTH = 152;
const LITERAL_LEADS = 156;

// A state has the set of bytes that leave it as it is, and then a step for each class: the next state, and its history.
const STAYS_IF_WIDE = 16;
const STEPS = 32;
const STEP_BYTES: usize = 8;

// The low bits of a step's next state.
const MATCHES: u32 = 1;
const ENDS: u32 = 2;
const IS_NOTED: u32 = 4;
const SKIPS: u32 = 8;
const FLAGS: u32 = 15;

/** A history has a pair for the match and then for each thread: the thread that it came from, and the slots it set. */
const PAIR_BYTES: usize = 8;
const NOTE_BYTES: usize = 8;

// @inline
export function slotCountOf(table: usize): usize {
  return load<u32>(table, SLOT_COUNT);
}

/**
 * Finds the first match from `from` on, in the text from `start` to `end`. Writes the address at which each group
 * begins and ends to `slots`, or 0. `trail` has room for a note for each byte, unless there are no slots.
 */
// @inline
export function search(table: usize, start: usize, from: usize, end: usize, trail: usize, slots: usize): bool {
  let place = firstPlace(table, from, end);
  if (place === NOT_FOUND) return false;
  const endClass = <usize>load<u32>(table, END_CLASS);
  // No assertion tells DEL from a character beyond ASCII.
  const classBefore = place === start ? endClass : <usize>load<u8>(table + min<usize>(load<u8>(place - 1), 0x7f));
  let next = get<u32>(table + load<u32>(table, STARTS_OFFSET), classBefore);
  let trailEnd = trail;
  let matchStep: usize = 0;
  let matchPlace: usize = 0;
  let matchTrailEnd = trail;
  while (true) {
    const state = table + (next & ~FLAGS);
    if ((next & SKIPS) !== 0) place = skip(state, place, end);
    let characterClass = endClass;
    let width: usize = 1;
    if (place < end) {
      const byte = <usize>load<u8>(place);
      if (byte < 0x80) characterClass = load<u8>(table + byte);
      else {
        width = min(widthOf(<u32>byte), end - place);
        characterClass = classOfWide(table, codePointAt(place, width));
      }
    }
    const step = state + characterClass * STEP_BYTES;
    next = load<u32>(step, STEPS);
    if ((next & (MATCHES | ENDS | IS_NOTED)) !== 0) {
      if ((next & MATCHES) !== 0) {
        matchStep = step;
        matchPlace = place;
        matchTrailEnd = trailEnd;
      }
      if ((next & ENDS) !== 0) break;
      store<usize>(trailEnd, place);
      store<u32>(trailEnd, load<u32>(step, STEPS + 4), 4);
      trailEnd += NOTE_BYTES * usize((next & IS_NOTED) !== 0);
    }
    place += width;
  }
  if (matchStep === 0) return false;
  if (slotCountOf(table) > 0) retrace(table, load<u32>(matchStep, STEPS + 4), matchPlace, trail, matchTrailEnd, slots);
  return true;
}

/** Where to begin. Most patterns hold some plain text, and looking for that is far quicker than taking steps. */
// @inline
function firstPlace(table: usize, from: usize, end: usize): usize {
  const length = <usize>load<u32>(table, LITERAL_LENGTH);
  if (length === 0) return from;
  const found = find(from, end, table + load<u32>(table, LITERAL_OFFSET), length);
  return found === NOT_FOUND || load<bool>(table, LITERAL_LEADS) ? found : from;
}

/** Passes the bytes that leave the state as it is. Their set has a byte for each low nibble, with a bit for each high one. */
// @inline
function skip(state: usize, from: usize, end: usize): usize {
  const set = v128.load(state);
  const wideBit = v128.load(state, STAYS_IF_WIDE);
  const bitsOfNibbles = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  let place = from;
  for (; place < end; place += 16) {
    const bytes = v128.load(place);
    const row = i8x16.swizzle(set, v128.and(bytes, i8x16.splat(15)));
    const isMember = v128.and(row, i8x16.swizzle(bitsOfNibbles, i8x16.shr_u(bytes, 4)));
    const leaving = i8x16.bitmask(i8x16.eq(v128.or(isMember, v128.and(bytes, wideBit)), i8x16.splat(0)));
    if (leaving !== 0) {
      place += <usize>ctz(leaving);
      break;
    }
  }
  return min(place, end);
}

/** Each range is its first code point and its class. */
function classOfWide(table: usize, codePoint: u32): usize {
  let range = table + load<u32>(table, RANGES_OFFSET);
  for (let left = <usize>load<u32>(table, RANGE_COUNT); left > 1; left -= left >>> 1) {
    const middle = range + (left >>> 1) * 8;
    range = select<usize>(middle, range, codePoint >= load<u32>(middle));
  }
  return load<u32>(range, 4);
}

/** Follows the thread that matched back to its start. A slot keeps the last place at which it was set. */
// @inline
function retrace(table: usize, history: usize, matchPlace: usize, trail: usize, trailEnd: usize, slots: usize): void {
  let unset = u32.MAX_VALUE >>> (32 - <u32>slotCountOf(table));
  let pair = table + history;
  let place = matchPlace;
  for (let note = trailEnd; ; note -= NOTE_BYTES) {
    const set = load<u32>(pair, 4) & unset;
    for (let left = set; left !== 0; left &= left - 1) put<usize>(slots, ctz(left), place);
    unset ^= set;
    if (unset === 0 || note === trail) break;
    place = load<usize>(note - NOTE_BYTES);
    pair = table + load<u32>(note - NOTE_BYTES, 4) + PAIR_BYTES * (1 + load<u32>(pair));
  }
  for (; unset !== 0; unset &= unset - 1) put<usize>(slots, ctz(unset), 0);
}
