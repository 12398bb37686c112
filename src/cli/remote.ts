// Requests to a running broker or controller.
import { SoleraError } from "../errors/errors.ts";
import { fetchPatiently } from "../platform/http-client.ts";

export class Remote {
  constructor(
    private readonly role: "broker" | "controller",
    private readonly url: string,
    readonly signal: AbortSignal,
  ) {}

  /** Fails, with the node's own message, on any status but success and the `tolerated` one. */
  async send(path: string, options: RequestInit = {}, tolerated?: number): Promise<Response> {
    const response = await fetchPatiently(this.url + path, { signal: this.signal, ...options }).catch(
      (error: NodeJS.ErrnoException) => {
        const advice = `Start one with \`solera start\`, or give its address with --${this.role}.`;
        const detail = error.code === "ECONNREFUSED" ? advice : error.message;
        throw new SoleraError("notFound", `No ${this.role} answers at ${this.url}. ${detail}`);
      },
    );
    if (response.ok || response.status === tolerated) return response;
    const failure = (await response.json().catch(() => undefined)) as { error?: string } | undefined;
    throw new SoleraError("badInput", failure?.error ?? `${this.url} answered with HTTP ${response.status}.`);
  }

  post(path: string, json: string): Promise<Response> {
    return this.send(path, { method: "POST", body: json, headers: { "Content-Type": "application/json" } });
  }
}
