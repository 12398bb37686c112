// `fetch`, for requests that may go unanswered for a long time.
import type { Trust } from "./tls.ts";

/** Bun gives up after five silent minutes, which a load or a query may exceed. */
export function fetchPatiently(url: string, options: RequestInit & { tls?: Trust }): Promise<Response> {
  return fetch(url, { ...options, timeout: false } as RequestInit);
}
