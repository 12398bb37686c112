// The thread that holds a connection to PostgreSQL, and runs the statements that it is sent.
import { workerData } from "node:worker_threads";
import postgres from "postgres";
import type { Statement } from "./database.ts";
import type { Answer, ConnectionSetup } from "./postgres.ts";

const { url, port, answered } = workerData as ConnectionSetup;
const INT8 = 20;

let client: postgres.Sql | undefined;
let connection: postgres.ReservedSql | undefined;

port.on("message", async (message: readonly Statement[] | "close") => {
  if (message === "close") {
    await client?.end({ timeout: 0 });
    port.close();
    return;
  }
  port.postMessage(await answerTo(message));
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
});

/** Reserved, or the client would connect again after a break, and run the rest of a transaction outside it. */
function connect(): Promise<postgres.ReservedSql> {
  client = postgres(url, {
    max: 1,
    max_lifetime: null,
    connect_timeout: 5,
    onnotice: () => {},
    // Versions and counts are far below 2^53.
    types: { count: { to: INT8, from: [INT8], serialize: String, parse: Number } },
    connection: { application_name: "solera" },
  });
  return client.reserve();
}

async function answerTo(statements: readonly Statement[]): Promise<Answer> {
  try {
    connection ??= await connect();
    const { unsafe } = connection;
    const results = await Promise.all(
      statements.map(([sql, parameters]) => unsafe(numbered(sql), [...parameters], { prepare: true })),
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
