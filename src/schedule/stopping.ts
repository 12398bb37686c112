// Ending a query early. Every thread that works on it looks here whenever it pauses.

import { type ErrorData, SoleraError } from "../errors/errors.ts";
import { DELAY_MS_MAX } from "../settings/transport.ts";
import type { Ticket } from "./messages.ts";

/** What a stop flag holds. The first reason stays. */
export const Stop = { none: 0, cancelled: 1, evicted: 2 } as const;

export function createStopFlag(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4));
}

export function requestStop(stop: Int32Array, reason: number = Stop.cancelled): void {
  Atomics.compareExchange(stop, 0, Stop.none, reason);
  Atomics.notify(stop, 0);
}

export function throwIfStopped({ stop, arrivalMs, timeoutMs }: Ticket): void {
  if (Date.now() - arrivalMs >= timeoutMs) throw timedOut(timeoutMs);
  if (Atomics.load(stop, 0) !== Stop.none) throw errorOf(stop);
}

export function errorOf(stop: Int32Array): SoleraError {
  if (Atomics.load(stop, 0) !== Stop.evicted) return cancelled();
  const message = "The node ran short of memory, and this query held the most. Filter its input, or run fewer at once.";
  return new SoleraError("resourceLimit", message);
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

/** For the main thread, whose waits no worker checks. Gives a function that calls the action off. */
export function onDeadline(timeLeftMs: number, action: () => void): () => void {
  const timer = setTimeout(action, Math.min(Math.max(timeLeftMs, 0), DELAY_MS_MAX));
  return () => clearTimeout(timer);
}
