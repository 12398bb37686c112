// Exact decimals as text, as scaled integers, and as bytes that sort in numeric order.

/** The number `units / 10 ** scale`. */
export type Decimal = Readonly<{ units: bigint; scale: number }>;

/** Every decimal of this many digits survives a trip through a double. */
export const DOUBLE_DIGITS = 15;

/** Reads plain digits with an optional sign and point. */
export function parseDecimal(text: string): Decimal {
  const [whole, fraction = ""] = text.split(".");
  return { units: BigInt(whole + fraction), scale: fraction.length };
}

/** The form in which a BIG_DECIMAL is a `Value`: no exponent and no trailing zeros. */
export function formatDecimal({ units, scale }: Decimal): string {
  if (scale <= 0) return String(units * 10n ** BigInt(-scale));
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, "0");
  const fraction = withoutTrailingZeros(digits.slice(-scale));
  return `${units < 0n ? "-" : ""}${digits.slice(0, -scale)}${fraction ? "." : ""}${fraction}`;
}

/** The units of `decimal` at another scale, truncated toward zero. */
export function unitsAt({ units, scale }: Decimal, wanted: number): bigint {
  return wanted >= scale ? units * 10n ** BigInt(wanted - scale) : units / 10n ** BigInt(scale - wanted);
}

const NEGATIVE = 0;
const ZERO = 1;
const POSITIVE = 2;
const HEADER_BYTES = 5;
const EXPONENT_BIAS = 2 ** 31;
/** Far past any number that can be loaded or computed, and still quick to write out. */
const POINT_POSITION_MAX = 2 ** 20;

/**
 * A sign byte, the biased position of the point, then the significant digits and a zero. A negative number has
 * all but the sign inverted. Equal numbers get equal bytes, so hashing and sorting need no decimal code.
 */
export function encodeWideDecimal(text: string): Uint8Array {
  const { units, scale } = parseDecimal(text);
  if (units === 0n) return Uint8Array.of(ZERO);
  const allDigits = String(units < 0n ? -units : units);
  const digits = withoutTrailingZeros(allDigits);
  const bytes = Buffer.alloc(HEADER_BYTES + digits.length + 1);
  bytes.writeUInt32BE(allDigits.length - scale + EXPONENT_BIAS, 1);
  bytes.write(digits, HEADER_BYTES, "latin1");
  const signed = units < 0n ? inverted(bytes) : bytes;
  signed[0] = units < 0n ? NEGATIVE : POSITIVE;
  return signed;
}

export function decodeWideDecimal(encoded: Uint8Array): string {
  // No bytes at all are the placeholder of a NULL.
  if (encoded.length === 0 || encoded[0] === ZERO) return "0";
  const isNegative = encoded[0] === NEGATIVE;
  const bytes = Buffer.from(isNegative ? inverted(encoded) : encoded);
  const digits = bytes.toString("latin1", HEADER_BYTES, bytes.length - 1);
  const pointPosition = bytes.readUInt32BE(1) - EXPONENT_BIAS;
  return formatDecimal({ units: isNegative ? -BigInt(digits) : BigInt(digits), scale: digits.length - pointPosition });
}

/** Whether `encodeWideDecimal` could have given these bytes. */
export function isWideDecimal(encoded: Uint8Array): boolean {
  if (encoded[0] !== NEGATIVE && encoded[0] !== POSITIVE) return encoded.length === 1 && encoded[0] === ZERO;
  const flip = encoded[0] === NEGATIVE ? 0xff : 0;
  const last = encoded.length - 1;
  let biased = 0;
  for (let index = 1; index < HEADER_BYTES; index++) biased = 256 * biased + (encoded[index] ^ flip);
  for (let index = HEADER_BYTES; index < last; index++) {
    const digit = (encoded[index] ^ flip) - 0x30;
    if (digit < 0 || digit > 9) return false;
  }
  return last > HEADER_BYTES && encoded[last] === flip && Math.abs(biased - EXPONENT_BIAS) <= POINT_POSITION_MAX;
}

function inverted(bytes: Uint8Array): Uint8Array {
  return bytes.map((byte) => ~byte);
}

function withoutTrailingZeros(digits: string): string {
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits.slice(0, end);
}

/** Negative if `left` is less. */
export function compareDecimals(left: Decimal, right: Decimal): number {
  const scale = Math.max(left.scale, right.scale);
  return Math.sign(Number(unitsAt(left, scale) - unitsAt(right, scale)));
}
