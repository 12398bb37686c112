// Pinot's descriptions of how a column holds times, and of the size of a bucket.
import { SoleraError } from "../../errors/errors.ts";
import { MILLISECOND, type Span, spanNamed } from "./units.ts";

export type TimeFormat =
  | Readonly<{ kind: "epoch"; span: Span }>
  /** With no pattern, the text is ISO 8601. */
  | Readonly<{ kind: "text"; pattern?: string; zone: string }>;

export type Granularity = Readonly<{ size: bigint; unit: Span }>;

const COLON_FORM = /^(\d+):(\w+):(\w+)(?::(.*?)(?:\s*tz\((.*)\))?\s*)?$/s;
const COUNT = /^0*[1-9]\d{0,8}$/;

/** Such as `1:HOURS:EPOCH`, `EPOCH|MINUTES|5` or `1:DAYS:SIMPLE_DATE_FORMAT:yyyy-MM-dd tz(Asia/Tokyo)`. */
export function readTimeFormat(text: string): TimeFormat {
  const colon = COLON_FORM.exec(text);
  const [kind, first, second] = text.split("|");
  switch ((colon?.[3] ?? kind).toUpperCase()) {
    case "TIMESTAMP":
      return { kind: "epoch", span: MILLISECOND };
    case "EPOCH": {
      const { size, unit } = readGranularity(
        colon ? `${colon[1]}:${colon[2]}` : `${second ?? 1}:${first ?? "MILLISECONDS"}`,
      );
      return { kind: "epoch", span: size * unit };
    }
    case "SIMPLE_DATE_FORMAT":
      return {
        kind: "text",
        pattern: (colon ? colon[4] : first) || undefined,
        zone: (colon ? colon[5] : second)?.trim() ?? "UTC",
      };
  }
  const examples = "1:SECONDS:EPOCH or 1:DAYS:SIMPLE_DATE_FORMAT:yyyy-MM-dd";
  throw new SoleraError("validation", `'${text}' is not a date-time format, such as ${examples}.`);
}

/** `15:MINUTES` or `MINUTES|15`. */
export function readGranularity(text: string): Granularity {
  const [size, unit] = /^\d/.test(text) ? text.split(":") : [text.split("|")[1] ?? "1", text.split("|")[0]];
  if (!COUNT.test(size) || unit === undefined) {
    throw new SoleraError("validation", `'${text}' is not a positive number of units, such as 15:MINUTES.`);
  }
  return { size: BigInt(size), unit: spanNamed(unit) };
}
