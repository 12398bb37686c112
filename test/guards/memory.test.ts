// What a node keeps between queries must not crowd them out.
import { expect, test } from "bun:test";
import { mailboxGauges } from "../../src/mailbox/gauges.ts";
import { eventually, numbersCsv } from "../support/client.ts";
import { useNode } from "./node.ts";

const node = useNode({ "solera.node.max.memory.bytes": String(2 ** 24) });

test("dictionaries that are kept for later neither fill the node nor count as queries' memory", async () => {
  const names = Array.from({ length: 300 }, (_, index) => `text${index}`);
  await node.createTable("wide", Object.fromEntries(names.map((name) => [name, "STRING"])));
  const lines = Array.from({ length: 100 }, (_, row) => names.map(() => `value${row % 2}`).join());
  expect((await node.upload("wide", [names.join(), ...lines].join("\n"))).status).toBe(200);
  for (const name of names) {
    expect(await node.rows(`SELECT count(*) FROM wide GROUP BY ${name}`)).toEqual([[50], [50]]);
  }
  expect((await node.broker("GET /metrics")).text).toContain("\nsolera_query_memory_bytes 0\n");
});

test("results that nobody reads cannot outgrow the node", async () => {
  await node.createTable("counted", { n: "INT" });
  await node.upload("counted", numbersCsv(20_000));
  const sql = "SET timeoutMs = 60000; SELECT a.n, b.n FROM counted a CROSS JOIN counted b LIMIT 100000000";
  const replies = [];
  for (let count = 0; count < 12; count++) {
    replies.push(await fetch(`${node.brokerUrl}/query`, { method: "POST", body: JSON.stringify({ sql }) }));
    expect(mailboxGauges.outboundBytes).toBeLessThanOrEqual(2 ** 23);
  }
  await Promise.all(replies.map(({ body }) => body.cancel()));
  await eventually(() => mailboxGauges.outboundBytes === 0);
});
