// The one error type that users see, and assertions for our own mistakes.

export type ErrorCode =
  | "syntax"
  | "unknownTable"
  | "disabledTable"
  | "unknownColumn"
  | "validation"
  | "unsupported"
  | "execution"
  | "resourceLimit"
  | "timeout"
  | "cancelled"
  | "damagedSegment"
  | "badInput"
  | "notFound"
  | "conflict"
  | "forbidden"
  | "quota"
  | "unavailable"
  | "internal";

/** Offsets into the SQL text, in UTF-16 units; `end` is exclusive. */
export type Span = Readonly<{ start: number; end: number }>;

/** `describedSpan` is what becomes of `span` once the message says where it is. */
type ErrorDetails = Readonly<{ span?: Span; describedSpan?: Span; suggestion?: string; nodeId?: string }>;

/** An error as plain data, which can cross threads and nodes. */
export type ErrorData = Readonly<{ code: ErrorCode; message: string; details: ErrorDetails }>;

export class SoleraError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
    this.name = "SoleraError";
  }
}

export function toErrorData(error: unknown): ErrorData {
  if (error instanceof SoleraError) return { code: error.code, message: error.message, details: error.details };
  if (error instanceof RangeError && error.message.includes("call stack")) {
    return { code: "resourceLimit", message: "The query nests too deeply to be planned.", details: {} };
  }
  const message = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return { code: "internal", message, details: {} };
}

export function fromErrorData({ code, message, details }: ErrorData): SoleraError {
  return new SoleraError(code, message, details);
}

/** No input should make this fail. */
export function assert(condition: unknown, expectation: string): asserts condition {
  if (!condition) throw new Error(`Expected ${expectation}.`);
}
