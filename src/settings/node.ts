// Settings of the process and of its HTTP edge.
import { accessSettings } from "./access.ts";
import { apiSettings } from "./api.ts";
import { clusterSettings } from "./cluster.ts";
import { flag, integer, text } from "./define.ts";
import { loadingSettings } from "./loading.ts";
import { logSettings } from "./operations.ts";
import { streamSettings } from "./streams.ts";
import { transportSettings } from "./transport.ts";

/** Read once, when a node starts. */
export const startupSettings = {
  ...clusterSettings,
  ...transportSettings,
  ...loadingSettings,
  ...streamSettings,
  ...apiSettings,
  dataFolder: text({
    summary: "The folder that holds the catalog and the segments.",
    default: "solera-data",
    config: "solera.data.dir",
  }),
  brokerPort: integer({
    summary: "The broker's port; 0 picks a free one.",
    default: 8099,
    min: 0,
    max: 65_535,
    config: "pinot.broker.client.queryPort",
  }),
  controllerPort: integer({
    summary: "The controller's port; 0 picks a free one.",
    default: 9000,
    min: 0,
    max: 65_535,
    config: "controller.port",
  }),
  threadCount: integer({
    summary: "Threads that run queries; 0 is one for each core.",
    default: 0,
    min: 0,
    max: 256,
    config: "solera.threads",
  }),
  warmsUp: flag({
    summary: "Before a node is ready, it runs sample queries for half a second, so that its first real ones are quick.",
    default: true,
    config: "solera.warm.up",
  }),
  nodeMemoryBytesMax: integer({
    summary: "Most memory that all queries together may hold; 0 is half of the machine's or the container's.",
    default: 0,
    min: 0,
    config: "solera.node.max.memory.bytes",
  }),
  bodyBytesMax: integer({
    summary: "Largest request body, other than an upload.",
    default: 32 * 2 ** 20,
    min: 2 ** 10,
    max: 2 ** 28,
    config: "solera.http.max.body.bytes",
  }),
  uploadBytesMax: integer({
    summary: "Largest uploaded file.",
    default: 64 * 2 ** 30,
    min: 2 ** 10,
    config: "solera.http.max.upload.bytes",
  }),
  requestsMax: integer({
    summary: "Most requests that one HTTP port works on at once, and most connections to the gRPC port.",
    default: 10_000,
    min: 1,
    config: "solera.http.max.requests",
  }),
  extraHosts: text({
    summary: "Names besides loopback's that a request's `Host` may have, with commas between: for a proxy or tunnel.",
    default: "",
    config: "solera.http.allowed.hosts",
  }),
  ...accessSettings,
  ...logSettings,
};

/** Query options that the broker itself acts on. */
export const brokerSettings = {
  clientQueryId: text({
    summary: "A name by which the query can be cancelled. The reply has it as `clientRequestId`.",
    default: "",
    option: "clientQueryId",
  }),
  dropsRows: flag({
    summary: "Runs the query, and leaves `resultTable` out of the reply.",
    default: false,
    option: "dropResults",
  }),
};
