// Which requests a node serves: programs on this machine, and never another origin's page.
import { expect, test } from "bun:test";
import { localOnly } from "../../src/node/local-only.ts";

const handle = localOnly(() => new Response("served"), "Tunnel.test, other.test");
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
