// A real Solera, as one process or a cluster of them, driven only through its HTTP API.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openAsBlob, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseExactly, type Row, withDecimalCells } from "../answers/cells.ts";
import { BUN } from "../runtimes.ts";
import { ELEMENT_DELIMITER, filesOf, isParquet, type NamedQuery, type TableFile } from "../workloads/workload.ts";

const ENTRY_PATH = join(import.meta.dirname, "../../src/cli/main.ts");
const HOST = "127.0.0.1";
const POLL_MS = 5;
const START_TIMEOUT_MS = 60_000;
const QUERY_TIMEOUT_MS = 120_000;

type Flags = Readonly<Record<string, string | number>>;

type Reply = Readonly<{
  resultTable: { dataSchema: { columnNames: string[]; columnDataTypes: string[] }; rows: Row[] };
  exceptions: { message: string }[];
}>;

export class SoleraProcess {
  /** The start of every process's command line. */
  static runtime = BUN;

  private constructor(
    private readonly children: readonly ChildProcess[],
    readonly brokerUrl: string,
    private readonly controllerUrl: string,
  ) {}

  /** Resolves once `/health` says that tables can be queried. */
  static async start(dataFolder: string, threadCount: number, more: Flags = {}): Promise<SoleraProcess> {
    const [brokerPort, controllerPort] = await Promise.all([freePort(), freePort()]);
    const flags = {
      "data-dir": dataFolder,
      "broker-port": brokerPort,
      "controller-port": controllerPort,
      threads: threadCount,
      ...more,
    };
    const child = await launch("start", flags, brokerPort);
    return new SoleraProcess([child], urlOf(brokerPort), urlOf(controllerPort));
  }

  /** A controller, a broker, and servers of one thread each. */
  static async startCluster(dataFolder: string, serverCount: number): Promise<SoleraProcess> {
    const children: ChildProcess[] = [];
    const add = async (role: string, flags: Flags) => {
      const port = await freePort();
      children.push(await launch(role, { ...flags, port }, port));
      return urlOf(port);
    };
    const controller = await add("controller", { "data-dir": join(dataFolder, "controller") });
    const member = { controller, set: "solera.threads=1" };
    for (let index = 0; index < serverCount; index++) {
      await add("server", { ...member, "data-dir": join(dataFolder, `server-${index}`) });
    }
    return new SoleraProcess(children, await add("broker", member), controller);
  }

  async stop(): Promise<void> {
    for (const child of this.children.filter(isRunning).reverse()) {
      child.kill();
      await once(child, "exit");
    }
  }

  /** Of its first process, since that started. Only Linux tells. */
  peakResidentBytes(): number | undefined {
    return this.statusBytes("VmHWM");
  }

  /** A size in Linux's `status` of its first process. */
  statusBytes(field: string): number | undefined {
    const path = `/proc/${this.processId}/status`;
    const pattern = new RegExp(`${field}:\\s*(\\d+)`);
    return existsSync(path) ? 1024 * Number(pattern.exec(readFileSync(path, "utf8"))?.[1]) : undefined;
  }

  get processId(): number | undefined {
    return this.children[0].pid;
  }

  /** Replaces any table of that name. Gives the number of rows. */
  async load(table: TableFile): Promise<number> {
    const { name, delimiter, primaryKey, tableIndexConfig } = table;
    for (const route of ["tables", "schemas"])
      await fetch(`${this.controllerUrl}/${route}/${name}`, { method: "DELETE" });
    await post(`${this.controllerUrl}/schemas`, JSON.stringify(schemaOf(table)));
    const config = { tableName: name, tableType: "OFFLINE", isDimTable: primaryKey !== undefined, tableIndexConfig };
    await post(`${this.controllerUrl}/tables`, JSON.stringify(config));

    const batchConfigMapStr = JSON.stringify({
      inputFormat: isParquet(table) ? "parquet" : "csv",
      "recordReader.prop.delimiter": delimiter,
      "recordReader.prop.multiValueDelimiter": ELEMENT_DELIMITER,
      "recordReader.prop.ignoreSurroundingSpaces": "false",
    });
    const parameters = new URLSearchParams({ tableNameWithType: `${name}_OFFLINE`, batchConfigMapStr });
    let rowCount = 0;
    for (const path of filesOf(table)) {
      const form = new FormData();
      form.set("file", await openAsBlob(path), basename(path));
      const reply = await post(`${this.controllerUrl}/ingestFromFile?${parameters}`, form);
      rowCount += JSON.parse(new TextDecoder().decode(reply)).numRows;
    }
    return rowCount;
  }

  async createTables(tableConfigs: object): Promise<void> {
    await post(`${this.controllerUrl}/tableConfigs`, JSON.stringify(tableConfigs));
  }

  async configure(config: Flags): Promise<void> {
    await post(`${this.controllerUrl}/cluster/configs`, JSON.stringify(config));
  }

  async cancel(clientQueryId: string): Promise<void> {
    await fetch(`${this.brokerUrl}/query/${clientQueryId}?client=true`, { method: "DELETE" });
  }

  /** Resolves when the reply's last byte has arrived. */
  ask({ sql, notes }: NamedQuery): Promise<ArrayBuffer> {
    const queryOptions = `useMultistageEngine=${!notes.has("sse")};timeoutMs=${QUERY_TIMEOUT_MS}`;
    return post(`${this.brokerUrl}/query/sql`, JSON.stringify({ sql, queryOptions }));
  }
}

/** Resolves once the process answers `/health` on `port`. */
async function launch(command: string, flags: Flags, port: number): Promise<ChildProcess> {
  const parameters = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  const [program, ...options] = SoleraProcess.runtime;
  const child = spawn(program, [...options, ENTRY_PATH, command, ...parameters], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  process.prependOnceListener("exit", () => child.kill());
  const deadlineMs = performance.now() + START_TIMEOUT_MS;
  while (!(await fetch(`${urlOf(port)}/health`).catch(() => undefined))?.ok) {
    if (!isRunning(child) || performance.now() > deadlineMs) throw new Error(`\`solera ${command}\` did not start.`);
    await sleep(POLL_MS);
  }
  return child;
}

function isRunning(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

function urlOf(port: number): string {
  return `http://${HOST}:${port}`;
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

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
