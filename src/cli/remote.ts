// Requests to a running broker or controller.
import { SoleraError } from "../errors/errors.ts";
import { fetchPatiently, isRefusal } from "../platform/http-client.ts";
import { trustOf } from "../platform/tls.ts";

type Failure = Readonly<{ error?: string; exceptions?: readonly Readonly<{ message: string }>[] }>;

export class Remote {
  constructor(
    private readonly role: "broker" | "controller",
    private readonly url: string,
    readonly signal: AbortSignal,
  ) {}

  /** Fails, with the node's own message, on any status but success and the `tolerated` one. */
  async send(path: string, options: RequestInit = {}, tolerated?: number): Promise<Response> {
    const headers = new Headers(options.headers);
    const authorization = credentials();
    if (authorization) headers.set("Authorization", authorization);
    const tls = trustOf({ authorityFile: process.env.SOLERA_CA_FILE ?? "" });
    const response = await fetchPatiently(this.url + path, { signal: this.signal, ...options, headers, tls }).catch(
      (error: NodeJS.ErrnoException) => {
        const advice = `Start one with \`solera start\`, or give its address with --${this.role}.`;
        const detail = isRefusal(error) ? advice : error.message;
        throw new SoleraError("notFound", `No ${this.role} answers at ${this.url}. ${detail}`);
      },
    );
    if (response.ok || response.status === tolerated) return response;
    if (response.status === 401) {
      const advice = "Set SOLERA_USER and SOLERA_PASSWORD, or SOLERA_TOKEN.";
      throw new SoleraError("forbidden", `The credentials for ${this.url} are missing or wrong. ${advice}`);
    }
    const failure = (await response.json().catch(() => undefined)) as Failure | undefined;
    throw new SoleraError(
      "badInput",
      failure?.error ?? failure?.exceptions?.[0]?.message ?? `${this.url} answered with HTTP ${response.status}.`,
    );
  }

  post(path: string, json: string, tolerated?: number): Promise<Response> {
    return this.send(path, { method: "POST", body: json, headers: { "Content-Type": "application/json" } }, tolerated);
  }
}

function credentials(): string | undefined {
  const { SOLERA_USER: user, SOLERA_PASSWORD: password = "", SOLERA_TOKEN: token } = process.env;
  if (token) return `Bearer ${token}`;
  return user ? `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` : undefined;
}
