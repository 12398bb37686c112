// MD2, as RFC 1319 gives it. Runtimes have dropped it, and its one package takes only text.

const BLOCK_BYTES = 16;
const ROUND_COUNT = 18;
/** The RFC's permutation, made from the digits of pi. */
const SUBSTITUTES = Uint8Array.fromHex(
  "292e43c9a2d87c013d3654a1ecf0061362a705f3c0c7738c98932bd9bc4c82ca" +
    "1e9b573cfdd4e01667426f188a17e512be4ec4d6da9ede49a0fbf58ebb2fee7a" +
    "a968799115b2073f94c210890b225f21807f5d9a5a903227353ecce7bff79703" +
    "ff1930b348a5b5d1d75e922aac56aac64fb838d296a47db676fc6be29c7404f1" +
    "459d705964718720865bcf65e62da8021b6025adaeb0b9f61c46616934407e0f" +
    "5547a323dd51af3ac35cf9cebac5ea262c530d6e85288409d3dfcdf441814d52" +
    "6adc37c86cc1abfa24e17b080cbdb14a7888958be363e86de9cbd5fe3b001d39" +
    "f2efb70e6658d0e4a67772f8eb754b0a314450b48fed1f1adb998d339f118314",
);

export function md2(bytes: Uint8Array): Uint8Array {
  const padding = BLOCK_BYTES - (bytes.length % BLOCK_BYTES);
  const padded = Buffer.concat([bytes, Buffer.alloc(padding, padding)]);
  const checksum = new Uint8Array(BLOCK_BYTES);
  let carry = 0;
  for (const [index, byte] of padded.entries()) {
    checksum[index % BLOCK_BYTES] ^= SUBSTITUTES[byte ^ carry];
    carry = checksum[index % BLOCK_BYTES];
  }
  const message = Buffer.concat([padded, checksum]);
  const state = new Uint8Array(3 * BLOCK_BYTES);
  for (let offset = 0; offset < message.length; offset += BLOCK_BYTES) {
    absorb(state, message.subarray(offset, offset + BLOCK_BYTES));
  }
  return state.subarray(0, BLOCK_BYTES);
}

function absorb(state: Uint8Array, block: Uint8Array): void {
  state.set(block, BLOCK_BYTES);
  state.set(
    block.map((byte, index) => byte ^ state[index]),
    2 * BLOCK_BYTES,
  );
  for (let round = 0, carry = 0; round < ROUND_COUNT; carry = (carry + round++) % SUBSTITUTES.length) {
    for (let index = 0; index < state.length; index++) {
      state[index] ^= SUBSTITUTES[carry];
      carry = state[index];
    }
  }
}
