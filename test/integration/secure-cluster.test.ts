// A cluster with users, a secret and TLS, used through the command line and over HTTPS.
import { afterAll, expect, test } from "bun:test";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, numbersCsv, temporaryFolder } from "../support/client.ts";
import { startCluster } from "../support/cluster.ts";

const MAIN = join(import.meta.dirname, "../../src/cli/main.ts");
const USERS = "controller.admin.access.control.principals";
const folder = temporaryFolder();
const [certificate, key, numbers] = ["cert.pem", "key.pem", "numbers.csv"].map((name) => join(folder, name));

const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"];
execFileSync(
  "openssl",
  ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate, ...subject],
  { stdio: "ignore" },
);
writeFileSync(numbers, numbersCsv(1000));

const all = {
  "solera.tls.cert.file": certificate,
  "solera.tls.key.file": key,
  "solera.tls.ca.file": certificate,
  "solera.cluster.secret": "between-nodes",
  "solera.log.level": "info",
  [USERS]: "admin,guest",
  [`${USERS}.admin.password`]: "admin-password",
  [`${USERS}.guest.token`]: "guest-token",
  [`${USERS}.guest.tables`]: "other",
};
const onBrokers = {
  "pinot.broker.access.control.principals": "app",
  "pinot.broker.access.control.principals.app.token": "app-token",
};
// Nodes are added one by one, since the harness's own requests have no credentials.
const cluster = await startCluster({ controllers: 0, brokers: 0, servers: 0, set: { all, broker: onBrokers } });
const controller = await cluster.add("controller");
const [broker, server] = await Promise.all(["broker", "server", "server"].map((role) => cluster.add(role)));

afterAll(async () => {
  await cluster.close();
  rmSync(folder, { recursive: true });
});

const admin = { authorization: `Basic ${btoa("admin:admin-password")}` };
const tls = { ca: readFileSync(certificate, "utf8") };
const send = (node, path, headers, body) =>
  fetch(node.url + path, { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body), tls });

function solera(credentials, ...words) {
  const env = { ...process.env, SOLERA_CA_FILE: certificate, ...credentials };
  return spawnSync(process.execPath, [MAIN, ...words], { env, encoding: "utf8" });
}

test("the command line loads and queries with credentials, and stages cross nodes over TLS", async () => {
  const load = ["load", numbers, "--controller", controller.url];
  expect(solera({}, ...load).stderr).toContain("Set SOLERA_USER");
  expect(solera({ SOLERA_USER: "admin", SOLERA_PASSWORD: "admin-password" }, ...load).status).toBe(0);
  const query = [
    "query",
    "SELECT count(*) AS pairs FROM numbers a JOIN numbers b ON a.n = b.n + 1",
    "--format",
    "csv",
    "--broker",
    broker.url,
  ];
  expect(
    solera({ SOLERA_TOKEN: "app-token" }, ...query)
      .stdout.trim()
      .split(/\s+/),
  ).toEqual(["pairs", "999"]);
  expect(solera({ SOLERA_TOKEN: "app-token", SOLERA_CA_FILE: "" }, ...query).stderr).toContain("certificate");
});

test("the controller relays a query with its own user's rights", async () => {
  const body = { sql: "SELECT count(*) FROM numbers" };
  expect((await (await send(controller, "/sql", admin, body)).json()).resultTable.rows).toEqual([[1000]]);
  expect((await send(controller, "/sql", { authorization: "Bearer guest-token" }, body)).status).toBe(403);
  expect(await (await send(controller, "/queries", admin)).json()).toEqual({ [broker.id]: {} });
});

test("every role speaks only TLS, and asks for credentials but for its health", async () => {
  for (const node of [controller, broker, server]) {
    expect([(await send(node, "/health")).status, (await send(node, "/metrics")).status]).toEqual([200, 401]);
    await expect(fetch(`${node.url.replace("https", "http")}/health`)).rejects.toThrow();
  }
  expect((await send(server, "/metrics", admin)).status).toBe(200);
  expect((await send(controller, "/solera.catalog.v1.CatalogService/Heartbeat", admin, {})).status).toBe(401);
});

test("a node does not join with another secret, or start with users and no secret", async () => {
  await expect(cluster.add("server", "--set", "solera.cluster.secret=other")).rejects.toThrow(
    "same solera.cluster.secret",
  );
  await expect(cluster.add("broker", "--set", "solera.cluster.secret=")).rejects.toThrow("A cluster with users needs");
});

test("the log names each query's request and user, and holds no secret", async () => {
  const reply = await (
    await send(broker, "/query", { authorization: "Bearer app-token" }, { sql: "SELECT 42" })
  ).json();
  const line = await eventually(() => broker.output.split("\n").find((text) => text.includes(reply.requestId)));
  expect(JSON.parse(line)).toMatchObject({ level: "info", user: "app", sql: "SELECT 42", rows: 1 });
  await send(broker, "/queries", { authorization: "Bearer mistyped-token" });
  await eventually(() => broker.output.includes("Wrong credentials"));
  for (const node of [controller, broker, server])
    expect(node.output).not.toMatch(/-token|admin-password|between-nodes/);
});
