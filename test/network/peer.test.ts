// How often a lost node is probed.
import { expect, spyOn, test } from "bun:test";
import { Peer } from "../../src/network/peer.ts";
import { stageRoutes } from "../../src/network/routes.ts";
import { startRpcServer } from "../../src/rpc/server.ts";
import { readStartupSettings } from "../../src/settings/settings.ts";
import { eventually } from "../support/client.ts";
import { TcpProxy } from "../support/proxy.ts";

test("the time between probes grows by its factor, as many times as is allowed", async () => {
  // With no services, it fails every call at once.
  const server = await startRpcServer({ host: "127.0.0.1", routes() {} });
  const settings = readStartupSettings([
    ["pinot.broker.failure.detector.retry.initial.delay.ms", "7"],
    ["pinot.broker.failure.detector.retry.delay.factor", "3"],
    ["pinot.broker.failure.detector.max.retries", "2"],
  ]);
  using timers = spyOn(globalThis, "setTimeout");
  const delays = () =>
    timers.mock.calls.map(([, delayMs]) => delayMs).filter((delayMs) => delayMs % 7 === 0 && delayMs > 0);
  const peer = new Peer("a", server.url, settings, () => true);
  peer.link();
  await eventually(() => delays().length >= 4);
  expect(peer.isLost).toBe(true);
  peer.close();
  await server.close();
  expect(delays().slice(0, 4)).toEqual([7, 21, 63, 63]);
});

test("probing goes on when this process stalls for so long that a probe looks idle", async () => {
  const server = await startRpcServer({ host: "127.0.0.1", routes: stageRoutes({}) });
  using proxy = await TcpProxy.start(server.port);
  const settings = { ...readStartupSettings([]), silenceMsMax: 600, probeDelayMs: 10, probeDelayFactor: 1 };
  const peer = new Peer("a", proxy.url, settings, () => true);
  proxy.suffer("stalled");
  peer.link();
  await eventually(() => peer.isLost && peer.isLinked);
  const probe = peer.link();
  const now = performance.now.bind(performance);
  using _ = spyOn(performance, "now").mockImplementation(() => now() + 60_000);
  await eventually(() => !peer.isLinked || peer.link() !== probe);
  proxy.suffer(undefined);
  await eventually(() => !peer.isLost);
  peer.close();
  await server.close();
});
