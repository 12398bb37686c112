// What a node keeps between queries, or for clients that do not read, must not outgrow it or crowd out queries for good.
import { describe, expect, test } from "bun:test";
import { mailboxGauges } from "../../src/mailbox/gauges.ts";
import { startEngine } from "../../src/schedule/engine.ts";
import { defaultSettings } from "../../src/settings/settings.ts";
import { eventually } from "../support/client.ts";
import { ROW_COUNT, useNode } from "./node.ts";

const MIB = 2 ** 20;
const FLOOD = "SET timeoutMs = 600000; SELECT a.n, b.n FROM numbers a CROSS JOIN numbers b LIMIT 100000000";

async function queryBytesOf(node) {
  return Number((await node.broker("GET /metrics")).text.match(/^solera_query_memory_bytes (\d+)$/m)[1]);
}

describe("a node of 16 MiB", () => {
  const node = useNode({ "solera.node.max.memory.bytes": String(16 * MIB) });

  test("dictionaries that are kept for later neither fill the node nor count as queries' memory", async () => {
    const names = Array.from({ length: 300 }, (_, index) => `text${index}`);
    await node.createTable("wide", Object.fromEntries(names.map((name) => [name, "STRING"])));
    const lines = Array.from({ length: 100 }, (_, row) => names.map(() => `value${row % 2}`).join());
    expect((await node.upload("wide", [names.join(), ...lines].join("\n"))).status).toBe(200);
    for (const name of names) {
      expect(await node.rows(`SELECT count(*) FROM wide GROUP BY ${name}`)).toEqual([[50], [50]]);
    }
    expect(await queryBytesOf(node)).toBe(0);
  });

  test("once unread results fill it, a query waits until its deadline, or until their clients leave", async () => {
    const leaving = new AbortController();
    const count = (timeoutMs) => node.ask("SELECT count(*) FROM numbers WHERE n >= 0", `timeoutMs=${timeoutMs}`);
    const flood = { method: "POST", body: JSON.stringify({ sql: FLOOD }), signal: leaving.signal };
    // A reply that is collected as garbage would hang up.
    const replies = [];
    await eventually(async () => {
      replies.push(fetch(`${node.brokerUrl}/query`, flood).catch(() => {}));
      const { exceptions } = await count(500);
      return exceptions[0]?.errorCode === 250 && (await queryBytesOf(node)) > 8 * MIB;
    });
    expect(await queryBytesOf(node)).toBeLessThanOrEqual(16 * MIB);
    const waiting = count(600_000);
    leaving.abort();
    expect((await waiting).resultTable.rows).toEqual([[ROW_COUNT]]);
    await eventually(async () => (await queryBytesOf(node)) === 0);
  });
});

// With 16 MiB the queries' own state would make new ones wait before the mailboxes had filled their half.
test("results that nobody reads cannot outgrow the node", async () => {
  const engine = await startEngine({ threadCount: 2, memoryBytesMax: 256 * MIB });
  let endedCount = 0;
  engine.onRunEnded(() => endedCount++);
  const rows = `(VALUES ${Array.from({ length: 500 }, (_, n) => `(${n})`)})`;
  const sql = `SELECT * FROM ${rows} a(n), ${rows} b(n), ${rows} c(n) LIMIT 100000000`;
  const settings = { ...defaultSettings, timeoutMs: 600_000 };
  // Each would hold 16 MiB.
  const queries = Array.from({ length: 12 }, () => engine.run({ sql, settings }));
  await eventually(() => {
    expect(mailboxGauges.outboundBytes).toBeLessThanOrEqual(128 * MIB);
    return endedCount > 0;
  });
  for (const query of queries) await query.next();
  const events = await Promise.all(queries.map((query) => query.next()));
  expect(new Set(events.map(({ kind, error }) => error?.code ?? kind))).toEqual(new Set(["rows", "resourceLimit"]));
  expect(events.find(({ error }) => error).error.message).toContain("Rows that wait to be read");
  await engine.close();
  expect(mailboxGauges.outboundBytes).toBe(0);
});
