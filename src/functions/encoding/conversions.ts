// Between text, bytes and numbers.

import { formatDecimal, parseDecimal } from "../../columns/decimal.ts";
import { SoleraError } from "../../errors/errors.ts";
import { kernels } from "../../memory/arena.ts";
import { type Functions, scalar } from "../declare.ts";
import { builtText } from "../loops.ts";
import { checkDigits } from "../numbers/decimals.ts";
import { CHARSET_NAMES, charsetNamed } from "./charsets.ts";

const TO_BYTES = { parameters: { text: "STRING" }, returns: "BYTES" } as const;
const TO_TEXT = { parameters: { bytes: "BYTES" }, returns: "STRING" } as const;

const SCALE_BYTES = 2;

export const conversions: Functions = {
  toUtf8: scalar({
    summary: "The text in UTF-8.",
    example: ["toUtf8('é')", "c3a9"],
    ...TO_BYTES,
    // Text is held in UTF-8 already.
    kernel: () => (batch) => batch.input(0),
  }),
  fromUtf8: scalar({
    summary: "Reads UTF-8, with U+FFFD for what is not valid.",
    example: ["fromUtf8(X'c3a9')", "é"],
    ...TO_TEXT,
    evaluate: (bytes: Uint8Array) => Buffer.from(bytes).toString(),
  }),
  toAscii: scalar({
    summary: "The text in ASCII, with `?` for other characters.",
    example: ["toAscii('aé')", "613f"],
    ...TO_BYTES,
    evaluate: (text: string) => charsetNamed("US-ASCII").encode(text),
  }),
  fromAscii: scalar({
    summary: "Reads ASCII, with U+FFFD for other bytes.",
    example: ["fromAscii(X'6869')", "hi"],
    ...TO_TEXT,
    evaluate: (bytes: Uint8Array) => charsetNamed("US-ASCII").decode(bytes),
  }),
  toBytes: scalar({
    summary: `The text in a character set: ${CHARSET_NAMES}.`,
    parameters: { text: "STRING", charset: "STRING" },
    returns: "BYTES",
    example: ["toBytes('é', 'UTF-16BE')", "00e9"],
    evaluate: (text: string, charset: string) => charsetNamed(charset).encode(text),
  }),
  fromBytes: scalar({
    summary: "Reads bytes in a character set.",
    parameters: { bytes: "BYTES", charset: "STRING" },
    returns: "STRING",
    example: ["fromBytes(X'e9', 'ISO-8859-1')", "é"],
    evaluate: (bytes: Uint8Array, charset: string) => charsetNamed(charset).decode(bytes),
  }),
  toBase64: scalar({
    summary: "The bytes in base64.",
    example: ["toBase64(X'6869')", "aGk="],
    ...TO_TEXT,
    kernel: builtText(({ count, result, input }, target) => kernels.string.toBase64(count, result, target, input(0))),
  }),
  fromBase64: scalar({
    summary: "Reads base64.",
    example: ["fromBase64('aGk=')", "6869"],
    ...TO_BYTES,
    evaluate: (text: string) => Uint8Array.fromBase64(text),
  }),
  base64Encode: scalar({
    summary: "`toBase64`, as bytes.",
    parameters: { bytes: "BYTES" },
    example: ["base64Encode(X'6869')", "61476b3d"],
    expand: ([bytes], { apply }) => apply("toUtf8", apply("toBase64", bytes)),
  }),
  base64Decode: scalar({
    summary: "`fromBase64`, of bytes.",
    parameters: { bytes: "BYTES" },
    example: ["base64Decode(X'61476b3d')", "6869"],
    expand: ([bytes], { apply }) => apply("fromBase64", apply("fromUtf8", bytes)),
  }),
  bytesToHex: scalar({
    summary: "The bytes as hexadecimal digits.",
    example: ["bytesToHex(X'0AFF')", "0aff"],
    ...TO_TEXT,
    evaluate: (bytes: Uint8Array) => bytes.toHex(),
  }),
  hexToBytes: scalar({
    summary: "Reads pairs of hexadecimal digits.",
    example: ["hexToBytes('0AFF')", "0aff"],
    ...TO_BYTES,
    evaluate: (text: string) => Uint8Array.fromHex(text),
  }),
  longToHexDecimal: scalar({
    summary: "The 64 bits of the number in hexadecimal, without leading zeros.",
    parameters: { number: "LONG" },
    returns: "STRING",
    example: ["longToHexDecimal(-2)", "fffffffffffffffe"],
    evaluate: (number: bigint) => BigInt.asUintN(64, number).toString(16),
  }),
  hexDecimalToLong: scalar({
    summary: "Reads up to 16 hexadecimal digits, after an optional `0x`, as the bits of a LONG.",
    parameters: { text: "STRING" },
    returns: "LONG",
    example: ["hexDecimalToLong('0xff')", 255],
    evaluate(text: string) {
      const [, sign, digits] = /^(-?)(?:0x)?([\da-f]{1,16})$/i.exec(text) ?? [];
      if (!digits) throw new SoleraError("execution", `'${text}' is not a hexadecimal number of up to 16 digits.`);
      return BigInt.asIntN(64, BigInt(`0x${digits}`) * (sign ? -1n : 1n));
    },
  }),
  bigDecimalToBytes: scalar({
    summary: "Two bytes of scale, then the digits as a big-endian two's complement integer.",
    parameters: { number: "BIG_DECIMAL" },
    returns: "BYTES",
    example: ["bigDecimalToBytes(CAST('2.55' AS DECIMAL))", "000200ff"],
    evaluate: decimalToBytes,
  }),
  bytesToBigDecimal: scalar({
    summary: "Undoes `bigDecimalToBytes`.",
    parameters: { bytes: "BYTES" },
    returns: "BIG_DECIMAL",
    example: ["bytesToBigDecimal(X'0001f1')", "-1.5"],
    evaluate: bytesToDecimal,
  }),
};

function decimalToBytes(text: string): Uint8Array {
  const { units, scale } = parseDecimal(text);
  const magnitude = units < 0n ? ~units : units;
  const byteCount = Math.floor(magnitude.toString(2).length / 8) + 1;
  const digits = BigInt.asUintN(8 * byteCount, units).toString(16);
  return Uint8Array.fromHex(scale.toString(16).padStart(2 * SCALE_BYTES, "0") + digits.padStart(2 * byteCount, "0"));
}

function bytesToDecimal(bytes: Uint8Array): string {
  if (bytes.length <= SCALE_BYTES) throw new SoleraError("execution", "The bytes of a decimal are at least three.");
  const scale = Buffer.from(bytes).readInt16BE();
  const digits = bytes.subarray(SCALE_BYTES);
  checkDigits(Math.max(Math.abs(scale), 2 * digits.length));
  return formatDecimal({ units: BigInt.asIntN(8 * digits.length, BigInt(`0x${digits.toHex()}`)), scale });
}
