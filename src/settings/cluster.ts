// Settings of a controller, broker or server that runs as a process of its own. All are read at start-up.
import { integer, text } from "./define.ts";

export const clusterSettings = {
  host: text({
    summary: "The address at which a node listens, and at which the others reach it.",
    default: "127.0.0.1",
    config: "solera.host",
  }),
  serverPort: integer({
    summary: "The server's port; 0 picks a free one.",
    default: 8097,
    min: 0,
    max: 65_535,
    config: "pinot.server.adminapi.port",
  }),
  controllerUrls: text({
    summary: "The controllers of a broker or server, with commas between.",
    default: "http://localhost:9000",
    config: "solera.controllers",
  }),
  tags: text({
    summary: "The tags of a broker or server, with commas between. By default, that of `DefaultTenant`.",
    default: "",
    config: "solera.tags",
  }),
  catalogUrl: text({
    summary: "A `postgres://` address for a controller's catalog. By default it is SQLite, in the data folder.",
    default: "",
    config: "solera.catalog",
  }),
  storeLocation: text({
    summary: "A folder or `s3://bucket/prefix` for a cluster's segments. By default, the controller's data folder.",
    default: "",
    config: "solera.store",
  }),
  s3Endpoint: text({
    summary: "The address of an S3 server other than Amazon's.",
    default: "",
    config: "solera.store.s3.endpoint",
  }),
  silenceMs: integer({
    summary: "A controller takes a node that has sent no heartbeat for this long out of the cluster.",
    default: 5000,
    min: 1000,
    config: "solera.cluster.silence.ms",
  }),
  absenceMs: integer({
    summary: "How long a controller waits for a server to come back before it gives its segments to others.",
    default: 60_000,
    min: 0,
    config: "solera.cluster.absence.ms",
  }),
  drainMs: integer({
    summary: "The longest that a broker or server takes to hand over its work when it is told to stop.",
    default: 25_000,
    min: 0,
    config: "solera.cluster.drain.ms",
  }),
};
