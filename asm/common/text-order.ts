// Text sorts by UTF-16 unit, as in Pinot. Its UTF-8 bytes sort the same way once the first bytes of U+E000 to U+FFFF,
// 0xEE and 0xEF, have changed places with 0xF6 and 0xF7, which follow every first byte that UTF-8 uses.

export const LEAST_MOVED_BYTE: u8 = 0xee;

/** Doing it twice gives the byte back. */
// @inline
export function inTextOrder(byte: u32): u32 {
  const pair = byte & 0xfe;
  return pair === 0xee || pair === 0xf6 ? byte ^ 0x18 : byte;
}
