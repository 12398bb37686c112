// HTTP clients on bare sockets. They share the cores with Solera, and `fetch` would cost as much as a small query.
import { once } from "node:events";
import { connect } from "node:net";

const HEAD_END = "\r\n\r\n";
const LAST_CHUNK = "0\r\n\r\n";
const READ_BYTES = 2 ** 20;
/** One reply in this many is kept, to be checked afterwards. */
const KEEP_EVERY = 199;

export type Exchange = Readonly<{ sql: string; body: Uint8Array }>;
export type Traffic = Readonly<{ latenciesMs: readonly number[]; elapsedMs: number; kept: readonly Exchange[] }>;

/** Each client asks again as soon as it has its answer. A query that fails ends the run. */
export async function keepAsking(url: URL, clientCount: number, forMs: number, next: () => string): Promise<Traffic> {
  const latenciesMs: number[] = [];
  const kept: Exchange[] = [];
  const startMs = performance.now();

  async function client(): Promise<void> {
    const socket = connect({ host: url.hostname, port: Number(url.port), noDelay: true });
    let [sql, askedMs, reply] = ["", 0, ""];
    const ask = () => {
      [sql, askedMs, reply] = [next(), performance.now(), ""];
      socket.write(requestFor(url, sql));
    };
    socket.on("data", (bytes: Buffer) => {
      reply += bytes.toString("latin1");
      const bodyStart = reply.indexOf(HEAD_END) + HEAD_END.length;
      if (reply.length !== bodyStart + Number(/content-length: (\d+)/i.exec(reply)?.[1])) return;
      if (!/x-pinot-error-code: -1/i.test(reply)) return void socket.destroy(new Error(reply));
      const nowMs = performance.now();
      const count = latenciesMs.push(nowMs - askedMs);
      if (count % KEEP_EVERY === 1) kept.push({ sql, body: Buffer.from(reply.slice(bodyStart), "latin1") });
      if (nowMs - startMs < forMs) ask();
      else socket.destroy();
    });
    ask();
    await once(socket, "close");
  }

  await Promise.all(Array.from({ length: clientCount }, client));
  return { latenciesMs, elapsedMs: performance.now() - startMs, kept };
}

export type Download = Readonly<{ firstByteMs: number; elapsedMs: number; byteCount: number }>;

/** Reads a streamed reply to its end, and keeps none of it. */
export async function download(url: URL, sql: string): Promise<Download> {
  const buffer = Buffer.alloc(READ_BYTES);
  const startMs = performance.now();
  let firstByteMs = 0;
  let byteCount = 0;
  let tail = "";
  function callback(length: number): boolean {
    firstByteMs ||= performance.now() - startMs;
    byteCount += length;
    tail = (tail + buffer.toString("latin1", Math.max(length - LAST_CHUNK.length, 0), length)).slice(
      -LAST_CHUNK.length,
    );
    if (tail === LAST_CHUNK) socket.destroy();
    return true;
  }
  const socket = connect({ host: url.hostname, port: Number(url.port), onread: { buffer, callback } });
  socket.write(requestFor(url, sql, "Connection: close\r\n"));
  await once(socket, "close");
  return { firstByteMs, elapsedMs: performance.now() - startMs, byteCount };
}

function requestFor({ host }: URL, sql: string, headers = ""): string {
  const body = JSON.stringify({ sql });
  return `POST /query HTTP/1.1\r\nHost: ${host}\r\n${headers}Content-Length: ${Buffer.byteLength(body)}${HEAD_END}${body}`;
}
