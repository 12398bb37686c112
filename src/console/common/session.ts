// Calls to the controller, with the credentials of whoever has signed in.
import { createConnectTransport } from "@connectrpc/connect-web";
import { signal } from "@preact/signals";
import { Client, failureOf } from "../../client/client.ts";
import { storedSignal } from "./stored.ts";

type Credentials = Readonly<{ name: string; authorization: string }>;

const UNAUTHORIZED = 401;
const BASE_URL = new URL(".", location.href).href;

/** They last as long as the tab. */
export const credentials = storedSignal<Credentials | null>(sessionStorage, "credentials", null);
export const needsSignIn = signal(false);

export const client = new Client({
  transport: createConnectTransport({ baseUrl: BASE_URL, useBinaryFormat: true, fetch: send as typeof fetch }),
});

/** One of the controller's JSON endpoints. */
export async function callController<Reply>(path: string, options?: RequestInit): Promise<Reply> {
  const response = await send(BASE_URL + path, options);
  const isJson = response.headers.get("content-type")?.includes("json");
  const body = await (isJson ? response.json() : response.text());
  if (!response.ok) throw new Error(isJson ? body.error : body);
  return body;
}

/** With no name, the secret is a token. */
export async function signIn(name: string, secret: string): Promise<void> {
  const encoded = btoa(String.fromCharCode(...new TextEncoder().encode(`${name}:${secret}`)));
  const authorization = name ? `Basic ${encoded}` : `Bearer ${secret}`;
  const response = await send(`${BASE_URL}version`, { headers: { authorization } });
  if (response.status === UNAUTHORIZED) throw new Error("Those credentials were not accepted.");
  credentials.value = { name, authorization };
  needsSignIn.value = false;
}

/** Reloading drops every result that the page holds. */
export function signOut(): void {
  sessionStorage.clear();
  location.replace(BASE_URL);
}

export function messageOf(error: unknown): string {
  return failureOf(error).message;
}

async function send(url: string, options: RequestInit = {}): Promise<Response> {
  const headers = new Headers(options.headers);
  // Keeps the browser's own dialog away.
  headers.set("x-requested-with", "console");
  if (credentials.value && !headers.has("authorization")) headers.set("authorization", credentials.value.authorization);
  const response = await fetch(url, { ...options, headers });
  if (response.status === UNAUTHORIZED) needsSignIn.value = true;
  return response;
}
