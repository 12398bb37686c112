// Plans and other plain data as text between nodes. Operators take a plan on trust, so the text carries a checksum.
import { crc32 } from "node:zlib";
import { parse, stringify } from "devalue";
import { SoleraError } from "../errors/errors.ts";

const CHECKSUM_DIGITS = 8;

export function seal(data: unknown): string {
  const text = stringify(data);
  return checksumOf(text) + text;
}

export function unseal<Data>(sealed: string): Data {
  const text = sealed.slice(CHECKSUM_DIGITS);
  if (!sealed.startsWith(checksumOf(text)))
    throw new SoleraError("unavailable", "A message from another node is damaged.");
  return parse(text);
}

function checksumOf(text: string): string {
  return crc32(text).toString(16).padStart(CHECKSUM_DIGITS, "0");
}
