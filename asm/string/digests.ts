// MD5 (RFC 1321) and SHA-256 (FIPS 180-4) in hexadecimal, of four rows at a time: one in each lane.
// `constants` has the 64 words that the rounds add, and then the words of the first state.
import { get, put } from "../common/vector";
import { bytesOf, lengthOf, viewAt } from "../common/view";
import { putLength } from "./build";

const LANES: usize = 4;
const ROUNDS: usize = 64;
const BLOCK_BYTES: usize = 64;
// What `work` holds: a word of each lane for every round, the state, and one lane's block.
const STATE: usize = 16 * ROUNDS;
const BLOCK: usize = STATE + 16 * 8;

const MD5_ROTATIONS = memory.data<u8>([7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21]);

export function digestWorkBytes(): usize {
  return BLOCK + BLOCK_BYTES;
}

/** Writes as the kernels of `build.ts` do. The state has four words for MD5, and eight for SHA-256. */
export function digest(
  rowCount: usize,
  result: usize,
  target: usize,
  texts: usize,
  wordCount: usize,
  constants: usize,
  work: usize,
): void {
  const isSha = wordCount === 8;
  for (let first: usize = 0; first < rowCount; first += LANES) {
    const laneCount = min(rowCount - first, LANES);
    for (let word: usize = 0; word < wordCount; word++)
      put<v128>(work + STATE, word, v128.load32_splat(constants + 4 * (ROUNDS + word)));
    for (let offset: usize = 0, isDone = false; !isDone; offset += BLOCK_BYTES) {
      for (let lane: usize = 0; lane < laneCount; lane++)
        loadBlock(viewAt(texts, first + lane), offset, isSha, work, lane);
      if (isSha) compressSha256(constants, work);
      else compressMd5(constants, work);
      isDone = true;
      for (let lane: usize = 0; lane < laneCount; lane++) {
        const last = lastBlockOf(viewAt(texts, first + lane));
        if (last > offset) isDone = false;
        if (last !== offset) continue;
        writeHex(work + STATE + 4 * lane, wordCount, isSha, target + 8 * wordCount * (first + lane));
        putLength(result, first + lane, 8 * wordCount);
      }
    }
  }
}

/** A text is followed by a set bit, and zeros up to the eight bytes of its length that end a block. */
// @inline
function lastBlockOf(text: usize): usize {
  return (<usize>lengthOf(text) + 8) & ~(BLOCK_BYTES - 1);
}

// @inline
function loadBlock(text: usize, offset: usize, isBigEndian: bool, work: usize, lane: usize): void {
  const positions = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const length = <usize>lengthOf(text);
  for (let part: usize = 0; part < BLOCK_BYTES; part += 16) {
    const left = i8x16.splat(<i8>min(max(<i32>(length - offset - part), -1), 16));
    const bytes = v128.and(v128.load(bytesOf(text) + min(offset + part, length)), i8x16.lt_s(positions, left));
    v128.store(work + BLOCK + part, v128.or(bytes, v128.and(i8x16.eq(positions, left), i8x16.splat(-128))));
  }
  const bitCount = 8 * <u64>length;
  if (offset === lastBlockOf(text)) store<u64>(work + BLOCK + 56, isBigEndian ? bswap(bitCount) : bitCount);
  for (let index: usize = 0; index < 16; index++) {
    const word = get<u32>(work + BLOCK, index);
    put<u32>(work, LANES * index + lane, select<u32>(bswap(word), word, isBigEndian));
  }
}

// @inline
function writeHex(words: usize, wordCount: usize, isBigEndian: bool, target: usize): void {
  const digits = i8x16(48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102);
  for (let index: usize = 0; index < wordCount; index++) {
    const word = get<u32>(words, LANES * index);
    const bytes = i32x4.splat(select<u32>(bswap(word), word, isBigEndian));
    const nibbles = i8x16.shuffle(
      i8x16.shr_u(bytes, 4),
      v128.and(bytes, i8x16.splat(15)),
      0,
      16,
      1,
      17,
      2,
      18,
      3,
      19,
      0,
      0,
      0,
      0,
      0,
      0,
      0,
      0,
    );
    put<i64>(target, index, i64x2.extract_lane(i8x16.swizzle(digits, nibbles), 0));
  }
}

// @inline
function rotated(words: v128, rightBy: i32): v128 {
  return v128.or(i32x4.shr_u(words, rightBy), i32x4.shl(words, 32 - rightBy));
}

// @inline
function xor3(first: v128, second: v128, third: v128): v128 {
  return v128.xor(v128.xor(first, second), third);
}

// @inline
function add3(first: v128, second: v128, third: v128): v128 {
  return i32x4.add(i32x4.add(first, second), third);
}

// @inline
function addToState(work: usize, index: usize, words: v128): void {
  put<v128>(work + STATE, index, i32x4.add(get<v128>(work + STATE, index), words));
}

function compressMd5(constants: usize, work: usize): void {
  let a = get<v128>(work + STATE, 0);
  let b = get<v128>(work + STATE, 1);
  let c = get<v128>(work + STATE, 2);
  let d = get<v128>(work + STATE, 3);
  for (let round: usize = 0; round < ROUNDS; round++) {
    let mixed = v128.bitselect(c, d, b);
    let index = round;
    if (round >= 48) {
      mixed = v128.xor(c, v128.or(b, v128.not(d)));
      index = 7 * round;
    } else if (round >= 32) {
      mixed = xor3(c, d, b);
      index = 3 * round + 5;
    } else if (round >= 16) {
      mixed = v128.bitselect(b, c, d);
      index = 5 * round + 1;
    }
    const sum = i32x4.add(add3(a, v128.load32_splat(constants + 4 * round), get<v128>(work, index & 15)), mixed);
    a = d;
    d = c;
    c = b;
    b = i32x4.add(b, rotated(sum, 32 - get<u8>(MD5_ROTATIONS, 4 * (round >> 4) + (round & 3))));
  }
  addToState(work, 0, a);
  addToState(work, 1, b);
  addToState(work, 2, c);
  addToState(work, 3, d);
}

function compressSha256(constants: usize, work: usize): void {
  for (let round: usize = 16; round < ROUNDS; round++) {
    const early = get<v128>(work, round - 15);
    const late = get<v128>(work, round - 2);
    const ofEarly = xor3(rotated(early, 7), rotated(early, 18), i32x4.shr_u(early, 3));
    const ofLate = xor3(rotated(late, 17), rotated(late, 19), i32x4.shr_u(late, 10));
    put<v128>(work, round, i32x4.add(add3(get<v128>(work, round - 16), get<v128>(work, round - 7), ofEarly), ofLate));
  }
  let a = get<v128>(work + STATE, 0);
  let b = get<v128>(work + STATE, 1);
  let c = get<v128>(work + STATE, 2);
  let d = get<v128>(work + STATE, 3);
  let e = get<v128>(work + STATE, 4);
  let f = get<v128>(work + STATE, 5);
  let g = get<v128>(work + STATE, 6);
  let h = get<v128>(work + STATE, 7);
  for (let round: usize = 0; round < ROUNDS; round++) {
    const added = add3(h, v128.load32_splat(constants + 4 * round), get<v128>(work, round));
    const sum = add3(added, v128.bitselect(f, g, e), xor3(rotated(e, 6), rotated(e, 11), rotated(e, 25)));
    const majority = v128.bitselect(a, b, v128.xor(b, c));
    const next = add3(majority, xor3(rotated(a, 2), rotated(a, 13), rotated(a, 22)), sum);
    h = g;
    g = f;
    f = e;
    e = i32x4.add(d, sum);
    d = c;
    c = b;
    b = a;
    a = next;
  }
  addToState(work, 0, a);
  addToState(work, 1, b);
  addToState(work, 2, c);
  addToState(work, 3, d);
  addToState(work, 4, e);
  addToState(work, 5, f);
  addToState(work, 6, g);
  addToState(work, 7, h);
}
