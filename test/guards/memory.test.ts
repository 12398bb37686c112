// What a node keeps between queries must not crowd them out.
import { expect, test } from "bun:test";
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
