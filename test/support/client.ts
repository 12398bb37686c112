// Speaks Pinot's HTTP API to a node under test.
import { expect } from "bun:test";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startNode } from "../../src/node/node.ts";

export function temporaryFolder() {
  return mkdtempSync(join(tmpdir(), "solera-test-"));
}

export function clientOf({ brokerUrl, controllerUrl }) {
  const sender = (base) => async (request, body, headers) => {
    const [method, path] = request.split(" ");
    const isPlain = body?.constructor === Object;
    const response = await fetch(base + path, { method, headers, body: isPlain ? JSON.stringify(body) : body });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : text };
  };
  const broker = sender(brokerUrl);
  const controller = sender(controllerUrl);

  async function rows(sql, headers) {
    const { body } = await broker("POST /query", { sql }, headers);
    expect(body.exceptions).toEqual([]);
    return body.resultTable.rows;
  }

  /** `columns` maps each name to its type. */
  async function createTable(name, columns, headers) {
    expect((await controller("POST /schemas", schemaOf(name, columns), headers)).status).toBe(200);
    expect((await controller("POST /tables", configOf(name), headers)).status).toBe(200);
  }

  function upload(table, content, batchConfig = { inputFormat: "csv" }, headers = {}) {
    const form = new FormData();
    form.set("file", new File([content], "rows.txt"));
    return controller(`POST ${ingestionPath(table, batchConfig)}`, form, headers);
  }

  return { brokerUrl, controllerUrl, broker, controller, rows, createTable, upload };
}

/** A node in this process, on free ports. */
export async function startTestNode(dataFolder, config = {}, seed = undefined) {
  const ports = { "pinot.broker.client.queryPort": "0", "controller.port": "0" };
  const node = await startNode(
    Object.entries({ "solera.data.dir": dataFolder, "solera.warm.up": "false", ...ports, ...config }),
    seed,
  );
  return { ...clientOf(node), grpcUrl: node.grpcUrl, close: node.close };
}

export function schemaOf(schemaName, columns) {
  return { schemaName, dimensionFieldSpecs: Object.entries(columns).map(([name, dataType]) => ({ name, dataType })) };
}

export function configOf(tableName) {
  return { tableName, tableType: "OFFLINE", segmentsConfig: { replication: "1" }, tenants: {}, tableIndexConfig: {} };
}

export function ingestionPath(table, batchConfig = { inputFormat: "csv" }) {
  const parameters = { tableNameWithType: `${table}_OFFLINE`, batchConfigMapStr: JSON.stringify(batchConfig) };
  return `/ingestFromFile?${new URLSearchParams(parameters)}`;
}

/** A CSV file of the numbers from 0, in a column `n`. */
export function numbersCsv(count) {
  return `n\n${Array.from({ length: count }, (_, index) => index).join("\n")}\n`;
}

/** Waits for `check` to give something truthy. */
export async function eventually(check, attemptCount = 3000) {
  for (let attempt = 0; attempt < attemptCount; attempt++) {
    const result = await check();
    if (result) return result;
    await Bun.sleep(10);
  }
  throw new Error(`It never came true: ${check}`);
}

/** For what takes seconds of processor time, such as a process's start, and so minutes on a busy machine. */
export function patiently(check) {
  return eventually(check, 30_000);
}
