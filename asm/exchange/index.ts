// Splits batches among receivers, and packs vectors into Arrow's buffers and back.
import { get, isValid, put } from "../common/vector";
import { bytesOf, copyBytes, lengthOf, viewAt } from "../common/view";

/** Turns hashes into receivers, in place. It mixes them again, or a receiver's tables would see one range of hashes. */
export function receiversOfHashes(hashes: usize, count: usize, receiverCount: u32): void {
  for (let row: usize = 0; row < count; row++) {
    const mixed = <u64>(get<u32>(hashes, row) * 0x85ebca6b);
    put<u32>(hashes, row, <u32>((mixed * receiverCount) >>> 32));
  }
}

export function receiversOfNumbers(
  values: usize,
  validity: usize,
  count: usize,
  receiverCount: u32,
  target: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    put<u32>(target, row, isValid(validity, row) ? <u32>get<i64>(values, row) % receiverCount : 0);
  }
}

/** Lists the rows of each receiver in turn. `ends` starts as zeros, and is left with where each list ends. */
export function listByReceiver(receivers: usize, count: usize, receiverCount: usize, ends: usize, rows: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const receiver = get<u32>(receivers, row);
    put<u32>(ends, receiver, get<u32>(ends, receiver) + 1);
  }
  let start: u32 = 0;
  for (let receiver: usize = 0; receiver < receiverCount; receiver++) {
    const size = get<u32>(ends, receiver);
    put<u32>(ends, receiver, start);
    start += size;
  }
  for (let row: usize = 0; row < count; row++) {
    const receiver = get<u32>(receivers, row);
    const position = get<u32>(ends, receiver);
    put<u32>(rows, position, row);
    put<u32>(ends, receiver, position + 1);
  }
}

export function packBits(flags: usize, count: usize, bits: usize): void {
  for (let byte: usize = 0; byte * 8 < count; byte++) {
    put<u8>(bits, byte, <u8>(((get<u64>(flags, byte) & 0x0101010101010101) * 0x0102040810204080) >>> 56));
  }
}

export function narrowIntegers(values: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row += 4) {
    v128.store(
      target + 4 * row,
      i32x4.shuffle(v128.load(values + 8 * row), v128.load(values + 8 * row, 16), 0, 2, 4, 6),
    );
  }
}

export function widenIntegers(values: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row += 2) v128.store(target + 8 * row, v128.load32x2_s(values + 4 * row));
}

/** A double, as repeats may add up past 32 bits. */
export function totalLength(views: usize, count: usize): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < count; row++) total += lengthOf(viewAt(views, row));
  return <f64>total;
}

/** Writes `count + 1` offsets, and the bytes after them. */
export function packViews(views: usize, count: usize, list: usize): void {
  const bytes = list + 4 * (count + 1);
  let end: u32 = 0;
  put<u32>(list, 0, 0);
  for (let row: usize = 0; row < count; row++) {
    const view = viewAt(views, row);
    copyBytes(bytes + end, bytesOf(view), lengthOf(view));
    end += lengthOf(view);
    put<u32>(list, row + 1, end);
  }
}

/** Whether a list's offsets only rise, and stay within `byteLength`. */
export function offsetsAreSound(list: usize, count: usize, byteLength: u32): bool {
  for (let row: usize = 0; row < count; row++) {
    if (get<u32>(list, row) > get<u32>(list, row + 1)) return false;
  }
  return get<u32>(list, count) <= byteLength;
}

/** For each set bit of `source`, sets bit `(position >> shift) + offset` of `target`. */
export function addBits(source: usize, wordCount: u32, shift: u32, offset: u32, target: usize, bitCount: u32): void {
  for (let word: u32 = 0; word < wordCount; word++) {
    for (let bits = get<u32>(source, word); bits !== 0; bits &= bits - 1) {
      const bit = ((word * 32 + ctz(bits)) >>> shift) + offset;
      if (bit < bitCount) put<u32>(target, bit >>> 5, get<u32>(target, bit >>> 5) | (1 << bit));
    }
  }
}
