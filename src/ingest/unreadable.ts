// Says why a file could not be read or its copy written.
import { SoleraError } from "../errors/errors.ts";

export function unreadable(name: string, error: unknown): SoleraError {
  if (error instanceof SoleraError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === "ABORT_ERR") return new SoleraError("cancelled", `The load of ${name} was cancelled.`);
  if (code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG")
    return new SoleraError("resourceLimit", `The disk is full, so ${name} was not loaded.`);
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
    return new SoleraError(
      "badInput",
      `${name} has bytes that are not text. Set the reader option encoding, or mend it.`,
    );
  }
  const cause = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[code ?? ""] ?? message;
  return new SoleraError("badInput", `Cannot read ${name}: ${cause.replace(/\.$/, "")}.`);
}
