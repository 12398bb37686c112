// Ending a query early. Every thread that works on it looks here whenever it pauses.
import { type ErrorData, SoleraError } from "../errors/errors.ts";
import type { Ticket } from "./messages.ts";

export function createStopFlag(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4));
}

export function requestStop(stop: Int32Array): void {
  Atomics.store(stop, 0, 1);
  Atomics.notify(stop, 0);
}

export function throwIfStopped({ stop, arrivalMs, timeoutMs }: Ticket): void {
  if (Date.now() - arrivalMs >= timeoutMs) throw timedOut(timeoutMs);
  if (Atomics.load(stop, 0) !== 0) throw cancelled();
}

export function timedOut(timeoutMs: number): SoleraError {
  return new SoleraError("timeout", `The query timed out after ${timeoutMs} ms. Narrow it, or raise timeoutMs.`);
}

export function cancelled(): SoleraError {
  return new SoleraError("cancelled", "The query was cancelled.");
}

/** One failure stops all else as if it were cancelled, so any other error is the cause. */
export function causeOf(errors: readonly ErrorData[]): ErrorData | undefined {
  return errors.find(({ code }) => code !== "cancelled") ?? errors[0];
}

/** Timers take a longer delay as no delay at all. */
const DELAY_MS_MAX = 2 ** 31 - 1;

/** For the main thread, whose waits no worker checks. Gives a function that calls the action off. */
export function onDeadline(timeLeftMs: number, action: () => void): () => void {
  const timer = setTimeout(action, Math.min(Math.max(timeLeftMs, 0), DELAY_MS_MAX));
  return () => clearTimeout(timer);
}
