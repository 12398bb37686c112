// Which requests a node serves: programs on this machine, and never another origin's page.
import { expect, test } from "bun:test";
import { gate } from "../../src/node/gate.ts";
import { readStartupSettings } from "../../src/settings/settings.ts";

function gateWith(config, listenHost = "127.0.0.1") {
  const settings = readStartupSettings(Object.entries(config));
  return gate("controller", settings, { listenHost, advertisedHost: "localhost" }, () => new Response("served"));
}

const handle = gateWith({ "solera.http.allowed.hosts": "Tunnel.test, other.test" });
const statusWith = (headers) => handle(new Request("http://localhost:9000/tables", { headers })).status;

test.each([
  { host: "localhost:9000" },
  { host: "127.0.0.1:9000" },
  { host: "[::1]:1234" },
  { host: "tunnel.test" },
  { host: "localhost:9000", origin: "http://localhost:9000", "sec-fetch-site": "same-origin" },
  { host: "localhost:9000", "sec-fetch-site": "none" },
])("serves %j", (headers) => {
  expect(statusWith(headers)).toBe(200);
});

test.each([
  {},
  { host: "page.test:9000" },
  { host: "localhost.page.test:9000", origin: "http://localhost.page.test:9000" },
  { host: "localhost:9000", origin: "https://page.test" },
  { host: "localhost:9000", origin: "http://localhost:3000" },
  { host: "localhost:9000", origin: "null" },
  { host: "localhost:9000", "sec-fetch-site": "cross-site" },
  { host: "localhost:9000", "sec-fetch-site": "same-site" },
])("refuses %j", (headers) => {
  expect(statusWith(headers)).toBe(403);
});

const USERS = "controller.admin.access.control.principals";
const ADMIN = { [USERS]: "admin", [`${USERS}.admin.password`]: "pass" };

test("an address beyond loopback needs users or the opt-out", () => {
  expect(() => gateWith({}, "0.0.0.0")).toThrow("needs users");
  expect(gateWith(ADMIN, "0.0.0.0")).toBeFunction();
  expect(gateWith({ "solera.access.allow.anonymous": "true" }, "0.0.0.0")).toBeFunction();
});

test.each([
  [{ [USERS]: "admin" }, "needs controller.admin.access.control.principals.admin.password"],
  [{ ...ADMIN, [`${USERS}.admn.tables`]: "a" }, "the user admn"],
  [{ ...ADMIN, [`${USERS}.admin.table`]: "a" }, "would protect nothing"],
  [{ ...ADMIN, [`${USERS}.admin.excludeTables`]: "a*" }, "database.* or *"],
  [{ ...ADMIN, [`${USERS}.admin.permissions`]: "WRITE" }, "any of CREATE, READ, UPDATE, DELETE"],
  [{ "pinot.broker.access.control.class": "a.BasicAuthAccessControlFactory" }, "needs users"],
  [{ "pinot.broker.tls.keystore.path": "store.jks" }, "would protect nothing"],
  [{ "solera.http.allowed.origins": "*" }, "takes origins"],
])("does not start with %j", (config, message) => {
  expect(() => gateWith(config)).toThrow(message);
});

test("a listed origin gets CORS headers, and still needs credentials", async () => {
  const serve = gateWith({ ...ADMIN, "solera.http.allowed.origins": "https://app.test" });
  const from = (origin, method, headers) =>
    serve(new Request("http://localhost/tables", { method, headers: { host: "localhost", origin, ...headers } }));
  const asked = await from("https://app.test", "OPTIONS", { "access-control-request-headers": "authorization" });
  expect(asked.status).toBe(204);
  expect(asked.headers.get("access-control-allow-headers")).toBe("authorization");
  expect((await from("https://app.test", "GET")).status).toBe(401);
  const authorization = `Basic ${btoa("admin:pass")}`;
  const served = await from("https://app.test", "GET", { authorization });
  expect([served.status, served.headers.get("access-control-allow-origin")]).toEqual([200, "https://app.test"]);
  expect((await from("https://other.test", "GET", { authorization })).status).toBe(403);
});
