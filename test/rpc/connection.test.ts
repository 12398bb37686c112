// What a node asks of those who call it: its own protocol version, and no more pings than it permits.
import { expect, test } from "bun:test";
import { once } from "node:events";
import { connect, constants, createServer } from "node:http2";
import { Code, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-node";
import { transportTo } from "../../src/rpc/client.ts";
import { StageService } from "../../src/rpc/generated/solera/stage/v1/stage_pb.ts";
import { PROTOCOL_VERSION } from "../../src/rpc/protocol.ts";
import { startRpcServer } from "../../src/rpc/server.ts";
import { readStartupSettings } from "../../src/settings/settings.ts";
import { eventually } from "../support/client.ts";

const settingsWith = (changes) => ({ ...readStartupSettings([]), ...changes });

async function serve(changes = {}) {
  async function* link(requests) {
    for await (const _ of requests) yield {};
  }
  const routes = (router) => router.service(StageService, { link });
  const server = await startRpcServer({ host: "127.0.0.1", routes, settings: settingsWith(changes) });
  return { ...server, [Symbol.asyncDispose]: server.close };
}

async function* oneRequest() {
  yield {};
}

const call = (transport) => Array.fromAsync(createClient(StageService, transport).link(oneRequest()));

test("a caller of another version is refused, with both versions named", async () => {
  await using server = await serve();
  const transport = transportTo(server.url);
  expect(await call(transport)).toHaveLength(1);
  transport.close();

  const claimOlder = (next) => (request) => {
    request.header.set("solera-protocol", "0");
    return next(request);
  };
  const older = createConnectTransport({ baseUrl: server.url, httpVersion: "2", interceptors: [claimOlder] });
  const error = await call(older).catch((thrown) => thrown);
  expect(error.code).toBe(Code.FailedPrecondition);
  expect(error.rawMessage).toMatch(/speaks protocol version \d+ and its caller 0/);
});

test.each([
  [{ permittedKeepAliveMs: 0, permitsIdleKeepAlive: true }, false, true],
  [{ permittedKeepAliveMs: 0, permitsIdleKeepAlive: false }, true, true],
  [{ permittedKeepAliveMs: 0, permitsIdleKeepAlive: false }, false, false],
  [{ permittedKeepAliveMs: 60_000, permitsIdleKeepAlive: true }, true, false],
])("with %j and a call under way %p, pings are permitted: %p", async (permits, hasCall, isPermitted) => {
  await using server = await serve(permits);
  const session = connect(server.url).on("error", () => {});
  let refusal = null;
  session.on("goaway", (code, _, reason) => {
    refusal ??= [code, String(reason)];
  });
  await once(session, "connect");
  const headers = {
    ":method": "POST",
    "content-type": "application/connect+proto",
    "solera-protocol": PROTOCOL_VERSION,
  };
  if (hasCall) session.request({ ...headers, ":path": `/${StageService.typeName}/Link` }).on("error", () => {});
  for (let count = 0; count < 10 && !refusal; count++) await new Promise((resolve) => session.ping(resolve));
  session.destroy();
  expect(refusal).toEqual(isPermitted ? null : [constants.NGHTTP2_ENHANCE_YOUR_CALM, "too_many_pings"]);
});

test("an idle connection is pinged only when that is asked for", async () => {
  const pingCounts = [];
  const server = createServer((_, response) => response.end()).on("session", (session) => {
    const index = pingCounts.push(0) - 1;
    session.on("ping", () => pingCounts[index]++);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const transports = [false, true].map((keepsIdleAlive) =>
    transportTo(url, settingsWith({ keepAliveMs: 20, keepsIdleAlive })),
  );
  for (const transport of transports) await call(transport).catch(() => {});
  const before = [...pingCounts];
  await eventually(() => pingCounts[1] >= before[1] + 3);
  expect(pingCounts[0]).toBe(before[0]);
  for (const transport of transports) transport.close();
  server.close();
});
