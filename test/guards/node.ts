// A node with a table of numbers, for tests of stats and guardrails.
import { afterAll, afterEach, beforeAll, expect } from "bun:test";
import { rmSync } from "node:fs";
import { eventually, numbersCsv, startTestNode, temporaryFolder } from "../support/client.ts";

export const ROW_COUNT = 20_000;
export const ENDLESS = "SELECT max(a.n * b.n + c.n) FROM numbers a, numbers b, numbers c";

/** What tests of guardrails do with a client's broker and controller. */
export function controlsOf(client) {
  const keys = new Set();
  const ask = async (sql, queryOptions = "") => (await client.broker("POST /query", { sql, queryOptions })).body;
  const queryCount = async () => Object.keys((await client.broker("GET /queries")).body).length;
  return {
    ...client,
    ask,
    async configure(config) {
      for (const key of Object.keys(config)) keys.add(key);
      expect((await client.controller("POST /cluster/configs", config)).status).toBe(200);
    },
    async reset() {
      for (const key of keys) await client.controller(`DELETE /cluster/configs/${key}`);
      keys.clear();
    },
    /** Resolves once the broker has the query, with a way to cancel it. */
    async begin(sql, queryOptions = "") {
      const [id, before] = [crypto.randomUUID(), await queryCount()];
      const reply = ask(sql, `clientQueryId=${id};timeoutMs=60000;${queryOptions}`);
      await eventually(async () => (await queryCount()) > before);
      return { reply, cancel: () => client.broker(`DELETE /query/${id}?client=true`).then(() => reply) };
    },
  };
}

async function addNumbers(client) {
  await client.createTable("numbers", { n: "LONG" });
  expect((await client.upload("numbers", numbersCsv(ROW_COUNT))).status).toBe(200);
}

/** The result is filled in before the first test. Each test starts with an empty cluster config. */
export function useNode(config = {}) {
  const folder = temporaryFolder();
  const node = {};
  beforeAll(async () => {
    Object.assign(node, controlsOf(await startTestNode(folder, { "solera.threads": "2", ...config })));
    await addNumbers(node);
  });
  afterEach(() => node.reset());
  afterAll(async () => {
    await node.close();
    rmSync(folder, { recursive: true });
  });
  return node;
}

/** The nodes of a `stageStats` tree, or those of one type, parents first. */
export function nodesIn(tree, type) {
  const all = [tree, ...(tree.children ?? []).flatMap((child) => nodesIn(child))];
  return all.filter((node) => type === undefined || node.type === type);
}

export function expectFailure(reply, errorCode, phrase) {
  expect(reply.exceptions).toEqual([{ errorCode, message: expect.stringContaining(phrase) }]);
}
