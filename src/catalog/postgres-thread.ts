// The thread that holds a connection to PostgreSQL, and runs the statements that it is sent.
import { workerData } from "node:worker_threads";
import postgres from "postgres";
import type { Statement } from "./database.ts";
import type { Answer, ConnectionSetup } from "./postgres.ts";

const { url, port, answered } = workerData as ConnectionSetup;
const INT8 = 20;

let wasClosed = false;

const client = postgres(url, {
  max: 1,
  max_lifetime: null,
  connect_timeout: 5,
  onnotice: () => {},
  onclose: () => {
    wasClosed = true;
  },
  // Versions and counts are far below 2^53.
  types: { count: { to: INT8, from: [INT8], serialize: String, parse: Number } },
  // A controller that freezes must not keep the others from writing.
  connection: { application_name: "solera", idle_in_transaction_session_timeout: 30_000 },
});

port.on("message", async (message: readonly Statement[] | "close") => {
  if (message === "close") {
    await client.end({ timeout: 0 });
    port.close();
    return;
  }
  port.postMessage(await answerTo(message));
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
});

async function answerTo(statements: readonly Statement[]): Promise<Answer> {
  // The client would quietly connect again, outside any transaction that was under way.
  if (wasClosed) return { problem: "the connection was lost" };
  try {
    const results = await Promise.all(
      statements.map(([sql, parameters]) => client.unsafe(numbered(sql), [...parameters], { prepare: true })),
    );
    return { rows: [...(results.at(-1) ?? [])] };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return { problem: message || String(code) };
  }
}

function numbered(sql: string): string {
  let count = 0;
  return sql.replaceAll("?", () => `$${++count}`);
}
