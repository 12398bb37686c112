// Numbers as people write them.
import { formatDecimal, parseDecimal } from "../../columns/decimal.ts";

export type DecimalSeparator = "." | ",";

/** The most digits that a decimal may have on either side of its point. */
export const DECIMAL_DIGITS_MAX = 1000;

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;

function writtenWith(point: string, mark: string): RegExp {
  const thousands = `[1-9]\\d{0,2}([${mark}'’ \u00a0\u202f\u2009])\\d{3}(?:\\1\\d{3})*`;
  const lakhs = `[1-9]\\d?(?:[${mark}]\\d{2})+[${mark}]\\d{3}`;
  const whole = point === "." ? `${thousands}|${lakhs}|\\d+` : `${thousands}|\\d+`;
  return new RegExp(`^[+−-]?(?:(?:${whole})(?:[${point}]\\d+)?|[${point}]\\d+)(?:[eE][+-]?\\d+)?$`);
}

const WRITTEN = { ".": writtenWith(".", ","), ",": writtenWith(",", ".") };

/** The number in the form that `Number` reads, or nothing if `text` is no number with this separator. */
export function plainNumber(text: string, separator: DecimalSeparator): string | undefined {
  if (separator === "." && PLAIN.test(text)) return text;
  // Accountants put a negative amount in brackets, or its sign after it.
  const signed = text.replace(/^\((.+)\)$|^(.+)-$/, "-$1$2");
  if (!WRITTEN[separator].test(signed)) return undefined;
  const marks = separator === "." ? /[^\d.eE+-]/g : /[^\d,eE+-]/g;
  return signed.replace("−", "-").replace(marks, "").replace(",", ".");
}

/** A plain number as the value of a BIG_DECIMAL, or nothing if it has too many digits. */
export function exactDecimal(plain: string): string | undefined {
  const [digits, exponent = "0"] = plain.split(/e/i);
  if (digits.length > 2 * DECIMAL_DIGITS_MAX || Math.abs(Number(exponent)) > DECIMAL_DIGITS_MAX) return undefined;
  const { units, scale } = parseDecimal(digits);
  return formatDecimal({ units, scale: scale - Number(exponent) });
}

export function fitsLong(integer: bigint): boolean {
  return BigInt.asIntN(64, integer) === integer;
}

/** NaN and the infinities, as programs spell them. */
export function specialDouble(text: string): number | undefined {
  if (/^nan$/i.test(text)) return Number.NaN;
  if (!/^[+-]?inf(inity)?$/i.test(text)) return undefined;
  return text.startsWith("-") ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;
}
