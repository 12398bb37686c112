// Ending a query early. Every thread that works on it looks here whenever it pauses.
import { SoleraError } from "../errors/errors.ts";
import type { Ticket } from "./messages.ts";

export function createStopFlag(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4));
}

export function requestStop(stop: Int32Array): void {
  Atomics.store(stop, 0, 1);
}

export function throwIfStopped({ stop, arrivalMs, timeoutMs }: Ticket): void {
  if (Date.now() - arrivalMs >= timeoutMs) {
    throw new SoleraError("timeout", `The query timed out after ${timeoutMs} ms. Narrow it, or raise timeoutMs.`);
  }
  if (Atomics.load(stop, 0) !== 0) throw new SoleraError("cancelled", "The query was cancelled.");
}
