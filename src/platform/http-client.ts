// `fetch`, for requests that may go unanswered for a long time.
import { deno } from "./deno.ts";
import type { Trust } from "./tls.ts";

/** By the certificates that each trusts. */
const denoClients = new Map<string, object>();

export function fetchPatiently(url: string, options: RequestInit & { tls?: Trust }): Promise<Response> {
  // Bun gives up after five silent minutes, which a load or a query may exceed.
  if (!deno) return fetch(url, { ...options, timeout: false } as RequestInit);
  const ca = options.tls?.ca;
  if (ca && !denoClients.has(ca)) denoClients.set(ca, deno.createHttpClient({ caCerts: [ca] }));
  return fetch(url, { ...options, client: ca ? denoClients.get(ca) : undefined } as RequestInit);
}

/** Bun gives this a code, and Deno only words. */
export function isRefusal({ code, message, cause }: NodeJS.ErrnoException): boolean {
  return code === "ECONNREFUSED" || /connection refused/i.test(`${message} ${cause}`);
}
