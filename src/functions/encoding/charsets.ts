// The six character sets that every Java platform has. Web decoders read two of these names as windows-1252.
import { SoleraError } from "../../errors/errors.ts";

type Charset = Readonly<{ encode(text: string): Uint8Array; decode(bytes: Uint8Array): string }>;

const BYTE_ORDER_MARK = "\ufeff";

const utf16BigEndian: Charset = {
  encode: (text) => Buffer.from(text, "utf16le").swap16(),
  decode: (bytes) => new TextDecoder("utf-16be").decode(bytes),
};
const utf16LittleEndian: Charset = {
  encode: (text) => Buffer.from(text, "utf16le"),
  decode: (bytes) => new TextDecoder("utf-16le").decode(bytes),
};

const CHARSETS = new Map<string, Charset>([
  ["US-ASCII", singleByte(/\P{ASCII}/gu)],
  ["ISO-8859-1", singleByte(/[\u0100-\u{10ffff}]/gu)],
  ["UTF-8", { encode: (text) => Buffer.from(text), decode: (bytes) => Buffer.from(bytes).toString() }],
  ["UTF-16BE", utf16BigEndian],
  ["UTF-16LE", utf16LittleEndian],
  [
    "UTF-16",
    {
      encode: (text) => utf16BigEndian.encode(text && BYTE_ORDER_MARK + text),
      decode: (bytes) => (bytes[0] === 0xff && bytes[1] === 0xfe ? utf16LittleEndian : utf16BigEndian).decode(bytes),
    },
  ],
]);
const OTHER_NAMES = new Map([
  ["ASCII", "US-ASCII"],
  ["LATIN1", "ISO-8859-1"],
  ["UTF8", "UTF-8"],
]);

export const CHARSET_NAMES = [...CHARSETS.keys()].join(", ");

export function charsetNamed(spelling: string): Charset {
  const name = spelling.toUpperCase();
  const charset = CHARSETS.get(OTHER_NAMES.get(name) ?? name);
  if (!charset) throw new SoleraError("unsupported", `The character set '${spelling}' is not one of ${CHARSET_NAMES}.`);
  return charset;
}

function singleByte(beyond: RegExp): Charset {
  return {
    encode: (text) => Buffer.from(text.replace(beyond, "?"), "latin1"),
    decode: (bytes) => Buffer.from(bytes).toString("latin1").replace(beyond, "\ufffd"),
  };
}
