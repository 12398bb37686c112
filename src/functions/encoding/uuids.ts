// UUIDs, which are text or 16 bytes: there is no type for them.
import type * as Uuid from "uuid";
import type { Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Functions, type Overload, scalar, type TypeName } from "../declare.ts";
import { lazyLibrary } from "../library.ts";

const UUID_BYTES = 16;
const UUID_TEXT = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const GROUPS = /^(.{8})(.{4})(.{4})(.{4})/;
/** Versions 1 and 6 count tenths of a microsecond from October 1582. */
const TICKS_PER_MS = 10_000n;
const TICKS_BEFORE_1970 = 122_192_928_000_000_000n;
const SAMPLE = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f";

const library = lazyLibrary<typeof Uuid>("uuid");

export const uuids: Functions = {
  isUuid: scalar({
    summary: "Whether the value is the text of a UUID, or 16 bytes.",
    example: [`isUuid('${SAMPLE}')`, true],
    ...ofUuid(
      "BOOLEAN",
      () => true,
      () => false,
    ),
  }),
  toUuid: scalar({
    summary: "The UUID as text in lower case.",
    aliases: ["uuidToString", "bytesToUuid", "fromUUIDBytes"],
    example: [`toUuid(X'${SAMPLE.replaceAll("-", "")}')`, SAMPLE],
    ...ofUuid("STRING", (digits) => digits.replace(GROUPS, "$1-$2-$3-$4-")),
  }),
  uuidToBytes: scalar({
    summary: "The 16 bytes of the UUID.",
    example: [`uuidToBytes('${SAMPLE}')`, SAMPLE.replaceAll("-", "")],
    ...ofUuid("BYTES", Uint8Array.fromHex),
  }),
  toUUIDBytes: scalar({
    summary: "`uuidToBytes`, but NULL for what is not a UUID.",
    example: ["toUUIDBytes('nonsense')", null],
    ...ofUuid("BYTES", Uint8Array.fromHex, () => null),
  }),
  uuidVersion: scalar({
    summary: "The version of the UUID.",
    example: [`uuidVersion('${SAMPLE}')`, 7],
    ...ofUuid("INT", versionOf),
  }),
  uuidTimestamp: scalar({
    summary: "The epoch milliseconds in a UUID of version 1, 6 or 7.",
    example: [`uuidTimestamp('${SAMPLE}')`, 1645557742000],
    ...ofUuid("LONG", timeOf),
  }),
  uuidV4: scalar({
    summary: "A random UUID.",
    parameters: {},
    returns: "STRING",
    volatile: true,
    example: ["uuidVersion(uuidV4())", 4],
    evaluate: () => crypto.randomUUID(),
  }),
  uuidV7: scalar({
    summary: "A random UUID that starts with the time.",
    parameters: {},
    returns: "STRING",
    volatile: true,
    example: ["uuidVersion(uuidV7())", 7],
    evaluate: () => library().v7(),
  }),
};

/** `read` is given the 32 hexadecimal digits. */
function ofUuid(
  returns: TypeName,
  read: (digits: string) => Value,
  otherwise: (shown: string) => Value = refuse,
): { overloads: Overload[] } {
  const ofText = (text: string) =>
    UUID_TEXT.test(text) ? read(text.replaceAll("-", "").toLowerCase()) : otherwise(text);
  const ofBytes = (bytes: Uint8Array) => (bytes.length === UUID_BYTES ? read : otherwise)(bytes.toHex());
  return {
    overloads: [
      { parameters: { uuid: "STRING" }, returns, evaluate: ofText },
      { parameters: { uuid: "BYTES" }, returns, evaluate: ofBytes },
    ],
  };
}

function refuse(shown: string): never {
  throw new SoleraError("execution", `'${shown}' is not a UUID.`);
}

function versionOf(digits: string): number {
  return Number.parseInt(digits[12], 16);
}

function timeOf(digits: string): bigint {
  const version = versionOf(digits);
  const [first, second, third] = [digits.slice(0, 8), digits.slice(8, 12), digits.slice(13, 16)];
  if (version === 7) return BigInt(`0x${first}${second}`);
  if (version !== 1 && version !== 6) throw new SoleraError("execution", `A UUID of version ${version} holds no time.`);
  const ticks = BigInt(version === 1 ? `0x${third}${second}${first}` : `0x${first}${second}${third}`);
  return (ticks - TICKS_BEFORE_1970) / TICKS_PER_MS;
}
