// What a soak runs: a cluster on PostgreSQL, and beside it a whole Solera in one process. Both read one Kafka topic.
import { join } from "node:path";
import { realtimeConfig, startKafka } from "../../bench/kafka/server.ts";
import { BUN } from "../../bench/runtimes.ts";
import { BATCH_COLUMNS } from "../chaos/ledger.ts";
import { loadFixedTables, QUESTIONS } from "../chaos/questions.ts";
import { MAIN, Workspace } from "../integration/processes.ts";
import { startPostgres } from "../support/backends.ts";
import { schemaOf } from "../support/client.ts";
import { Cluster } from "../support/cluster.ts";

const PROBED = [...BUN, "--preload", join(import.meta.dirname, "heap-probe.ts")];

/** Gives a client for each of the two, and a subject to sample for each process. What it starts goes on `parts`. */
export async function startSubjects(parts) {
  const kafka = parts.use(await startKafka());
  await kafka.admin().createTopics({ topics: ["streamed"], partitions: 2, replicas: 1 });
  const postgres = parts.use(await startPostgres());
  const all = { "solera.stream.allowed.brokers": kafka.address, "pinot.broker.cursor.response.store.expiration": "1s" };

  const cluster = parts.use(new Cluster({ all, controller: { "solera.catalog": postgres.url } }));
  cluster.runtime = PROBED;
  for (const role of ["controller", "server", "server", "broker"]) await cluster.add(role);
  const workspace = parts.use(new Workspace());
  workspace.command = [...PROBED, MAIN];
  const pairs = Object.entries(all).flatMap((pair) => ["--set", pair.join("=")]);
  const whole = await workspace.start("--threads", "2", ...pairs);

  const clients = [cluster.client, whole].map((client) => ({ ...client, producer: kafka.producer() }));
  for (const client of clients) {
    await loadFixedTables(client);
    for (const table of ["appended", "replaced"]) await client.createTable(table, BATCH_COLUMNS);
    const realtime = realtimeConfig("streamed", kafka.address);
    const schema = schemaOf("streamed", BATCH_COLUMNS);
    await client.controller("POST /tableConfigs", { tableName: "streamed", schema, realtime });
  }

  const querying = (client) => () => client.broker("POST /query", { sql: QUESTIONS[2](100)[0] });
  const subjectOf = (name, node, probe = async () => (await fetch(`${node.url}/metrics`)).text()) => {
    return { name, pid: node.pid, folder: node.folder, printed: () => node.output, probe };
  };
  const { pid, output } = whole;
  const subjects = [
    subjectOf("controller", cluster.controllers[0]),
    subjectOf("broker", cluster.brokers[0], querying(cluster.client)),
    ...cluster.servers.map((server, index) => subjectOf(`server ${index + 1}`, server)),
    { name: "one process", pid, folder: workspace.folder, printed: () => output.stdout, probe: querying(whole) },
  ];
  return { clients, subjects };
}
