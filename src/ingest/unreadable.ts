// Says why a file could not be read or its copy written.
import { SoleraError } from "../errors/errors.ts";

const SQLITE_FULL = 13;

/** Or a quota, or a limit on a file's size, has been reached. */
export function isDiskFull(error: unknown): boolean {
  const { code = "", errcode } = error as Readonly<{ code?: string; errcode?: number }>;
  return ["ENOSPC", "EDQUOT", "EFBIG"].includes(code) || errcode === SQLITE_FULL;
}

export function unreadable(name: string, error: unknown): SoleraError {
  if (error instanceof SoleraError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === "ABORT_ERR") return new SoleraError("cancelled", `The load of ${name} was cancelled.`);
  if (isDiskFull(error)) return new SoleraError("resourceLimit", `The disk is full, so ${name} was not loaded.`);
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
    return new SoleraError(
      "badInput",
      `${name} has bytes that are not text. Set the reader option encoding, or mend it.`,
    );
  }
  const cause = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[code ?? ""] ?? message;
  return new SoleraError("badInput", `Cannot read ${name}: ${cause.replace(/\.$/, "")}.`);
}
