// Base64, twelve bytes to sixteen characters at a time.

const PADDING: u8 = 61;

/** Adds `step` to the characters of digits above `last`. */
// @inline
function steppedAfter(characters: v128, digits: v128, last: i8, step: i8): v128 {
  return i8x16.add(characters, v128.and(i8x16.gt_s(digits, i8x16.splat(last)), i8x16.splat(step)));
}

/** The alphabet is five runs of ASCII: A to Z, a to z, 0 to 9, + and /. */
// @inline
function charactersOf(digits: v128): v128 {
  const capitals = i8x16.add(digits, i8x16.splat(65));
  const letters = steppedAfter(capitals, digits, 25, 6);
  const numerals = steppedAfter(letters, digits, 51, -75);
  return steppedAfter(steppedAfter(numerals, digits, 61, -15), digits, 62, 3);
}

/** Spreads each three bytes over four, six bits to a byte. */
// @inline
function digitsOf(bytes: v128): v128 {
  const groups = i8x16.shuffle(bytes, bytes, 2, 1, 0, 0, 5, 4, 3, 0, 8, 7, 6, 0, 11, 10, 9, 0);
  const first = v128.and(i32x4.shr_u(groups, 18), i32x4.splat(0x3f));
  const second = v128.and(i32x4.shr_u(groups, 4), i32x4.splat(0x3f00));
  const third = v128.and(i32x4.shl(groups, 10), i32x4.splat(0x3f0000));
  const fourth = v128.and(i32x4.shl(groups, 24), i32x4.splat(0x3f000000));
  return v128.or(v128.or(first, second), v128.or(third, fourth));
}

/** Like `copyBytes`, it may read and write up to 15 bytes past the ends. */
// @inline
export function writeBase64(target: usize, bytes: usize, length: u32): void {
  const positions = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const end = target + ((length + 2) / 3) * 4;
  for (let offset: u32 = 0; offset < length; offset += 12, target += 16) {
    const isPresent = i8x16.lt_s(positions, i8x16.splat(<i8>min<u32>(length - offset, 12)));
    v128.store(target, charactersOf(digitsOf(v128.and(v128.load(bytes + offset), isPresent))));
  }
  if (length % 3 > 0) store<u8>(end - 1, PADDING);
  if (length % 3 === 1) store<u8>(end - 2, PADDING);
}
