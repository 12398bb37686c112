// A real Solera process, driven only through its HTTP API.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openAsBlob, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseExactly, type Row, withDecimalCells } from "../answers/cells.ts";
import { ELEMENT_DELIMITER, type NamedQuery, type TableFile } from "../workloads/workload.ts";

const ENTRY_PATH = join(import.meta.dirname, "../../src/cli/main.ts");
const HOST = "127.0.0.1";
const POLL_MS = 5;
const START_TIMEOUT_MS = 60_000;
const QUERY_TIMEOUT_MS = 120_000;

type Reply = Readonly<{
  resultTable: { dataSchema: { columnNames: string[]; columnDataTypes: string[] }; rows: Row[] };
  exceptions: { message: string }[];
}>;

export class SoleraProcess {
  private constructor(
    private readonly child: ChildProcess,
    private readonly brokerUrl: string,
    private readonly controllerUrl: string,
  ) {}

  /** Resolves once `/health` says that tables can be queried. */
  static async start(dataFolder: string, threadCount: number): Promise<SoleraProcess> {
    const [brokerPort, controllerPort] = await Promise.all([freePort(), freePort()]);
    const flags = {
      "data-dir": dataFolder,
      "broker-port": brokerPort,
      "controller-port": controllerPort,
      threads: threadCount,
    };
    const parameters = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn(process.execPath, [ENTRY_PATH, "start", ...parameters], {
      stdio: ["ignore", "ignore", "inherit"],
    });
    process.prependOnceListener("exit", () => child.kill());
    const solera = new SoleraProcess(child, `http://${HOST}:${brokerPort}`, `http://${HOST}:${controllerPort}`);
    const deadlineMs = performance.now() + START_TIMEOUT_MS;
    while (!(await fetch(`${solera.brokerUrl}/health`).catch(() => undefined))?.ok) {
      if (!solera.isRunning || performance.now() > deadlineMs) throw new Error("Solera did not start.");
      await sleep(POLL_MS);
    }
    return solera;
  }

  private get isRunning(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  async stop(): Promise<void> {
    if (!this.isRunning) return;
    this.child.kill();
    await once(this.child, "exit");
  }

  /** Since the process started. Only Linux tells. */
  peakResidentBytes(): number | undefined {
    const path = `/proc/${this.child.pid}/status`;
    return existsSync(path) ? 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(path, "utf8"))?.[1]) : undefined;
  }

  /** Replaces any table of that name. */
  async load(table: TableFile): Promise<void> {
    const { name, path, delimiter, primaryKey } = table;
    for (const route of ["tables", "schemas"])
      await fetch(`${this.controllerUrl}/${route}/${name}`, { method: "DELETE" });
    await post(`${this.controllerUrl}/schemas`, JSON.stringify(schemaOf(table)));
    const config = { tableName: name, tableType: "OFFLINE", isDimTable: primaryKey !== undefined };
    await post(`${this.controllerUrl}/tables`, JSON.stringify(config));

    const batchConfigMapStr = JSON.stringify({
      inputFormat: "csv",
      "recordReader.prop.delimiter": delimiter,
      "recordReader.prop.multiValueDelimiter": ELEMENT_DELIMITER,
      "recordReader.prop.ignoreSurroundingSpaces": "false",
    });
    const form = new FormData();
    form.set("file", await openAsBlob(path), basename(path));
    const parameters = new URLSearchParams({ tableNameWithType: `${name}_OFFLINE`, batchConfigMapStr });
    await post(`${this.controllerUrl}/ingestFromFile?${parameters}`, form);
  }

  /** Resolves when the reply's last byte has arrived. */
  ask({ sql, notes }: NamedQuery): Promise<ArrayBuffer> {
    const queryOptions = `useMultistageEngine=${!notes.has("sse")};timeoutMs=${QUERY_TIMEOUT_MS}`;
    return post(`${this.brokerUrl}/query/sql`, JSON.stringify({ sql, queryOptions }));
  }
}

export function readReply(body: ArrayBuffer): { names: readonly string[]; rows: readonly Row[] } {
  const { resultTable, exceptions } = parseExactly<Reply>(Buffer.from(body).toString());
  if (exceptions.length > 0) throw new Error(exceptions[0].message);
  const { columnNames, columnDataTypes } = resultTable.dataSchema;
  return { names: columnNames, rows: withDecimalCells(resultTable.rows, columnDataTypes) };
}

function schemaOf({ name, columns, primaryKey }: TableFile): object {
  const dimensionFieldSpecs = Object.entries(columns).map(([column, type]) => ({
    name: column,
    dataType: type.split(/[ (]/)[0],
    singleValueField: !type.endsWith(" ARRAY"),
  }));
  return { schemaName: name, dimensionFieldSpecs, primaryKeyColumns: primaryKey };
}

async function post(url: string, body: string | FormData): Promise<ArrayBuffer> {
  const headers = typeof body === "string" ? { "content-type": "application/json" } : undefined;
  const response = await fetch(url, { method: "POST", headers, body });
  if (!response.ok) throw new Error(`${new URL(url).pathname} answered ${response.status}: ${await response.text()}`);
  return response.arrayBuffer();
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
