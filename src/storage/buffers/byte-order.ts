// Sorts byte strings four bytes at a time, so that a long beginning that many share, as URLs do, is read once.

/** String n is at `offsets[n]` to `offsets[n + 1]` of `heap`. */
type ByteStrings = Readonly<{ count: number; offsets: Int32Array; heap: Uint8Array }>;

/** The strings from `start` to before `end` in the order so far, which agree in their first `depth` bytes. */
type Run = Readonly<{ start: number; end: number; depth: number }>;

const KEY_BYTES = 4;
/** So few are quicker to compare in pairs. */
const SHORT_RUN_LENGTH = 12;

/** The strings' numbers, in byte order. */
export function inByteOrder(strings: ByteStrings): Int32Array {
  const numbers = new Int32Array(strings.count).map((_, index) => index);
  // The high half is a key and the low half a string's number, so the runtime sorts them with no callback.
  const pairs = new BigUint64Array(strings.count);
  const halves = new Uint32Array(pairs.buffer);
  const runs: Run[] = [{ start: 0, end: strings.count, depth: 0 }];
  for (let run = runs.pop(); run; run = runs.pop()) {
    const { start, end, depth } = run;
    if (end - start <= SHORT_RUN_LENGTH) {
      sortByInsertion(strings, numbers, run);
    } else if (setKeys(strings, numbers, halves, run)) {
      pairs.subarray(start, end).sort();
      for (let index = start, first = start; index < end; index++) {
        numbers[index] = halves[2 * index];
        if (index + 1 < end && halves[2 * index + 3] === halves[2 * index + 1]) continue;
        if (index > first) runs.push({ start: first, end: index + 1, depth: depth + KEY_BYTES });
        first = index + 1;
      }
    } else {
      // They differ only in how many zero bytes they end with.
      const lengthOf = (number: number) => strings.offsets[number + 1] - strings.offsets[number];
      numbers.subarray(start, end).sort((left, right) => lengthOf(left) - lengthOf(right));
    }
  }
  return numbers;
}

/** A key has zeros past its string's end. False if every string has ended. */
function setKeys({ offsets, heap }: ByteStrings, numbers: Int32Array, halves: Uint32Array, run: Run): boolean {
  let hasBytes = false;
  for (let index = run.start; index < run.end; index++) {
    const from = offsets[numbers[index]] + run.depth;
    const end = offsets[numbers[index] + 1];
    let key = 0;
    for (let at = from; at < from + KEY_BYTES; at++) key = (key << 8) | (at < end ? heap[at] : 0);
    halves[2 * index] = numbers[index];
    halves[2 * index + 1] = key;
    hasBytes ||= from < end;
  }
  return hasBytes;
}

function sortByInsertion(strings: ByteStrings, numbers: Int32Array, { start, end, depth }: Run): void {
  for (let index = start + 1; index < end; index++) {
    const number = numbers[index];
    let place = index;
    for (; place > start && isBefore(strings, number, numbers[place - 1], depth); place--) {
      numbers[place] = numbers[place - 1];
    }
    numbers[place] = number;
  }
}

function isBefore({ offsets, heap }: ByteStrings, left: number, right: number, depth: number): boolean {
  const leftStart = offsets[left];
  const rightStart = offsets[right];
  const leftLength = offsets[left + 1] - leftStart;
  const rightLength = offsets[right + 1] - rightStart;
  const length = Math.min(leftLength, rightLength);
  for (let index = depth; index < length; index++) {
    const difference = heap[leftStart + index] - heap[rightStart + index];
    if (difference !== 0) return difference < 0;
  }
  return leftLength < rightLength;
}
