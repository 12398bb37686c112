// Stages on two engines that talk over sockets: exchanges, flow control and failure.
import { afterAll, afterEach, describe, expect, test } from "bun:test";
import { mailboxGauges } from "../../src/mailbox/gauges.ts";
import { reference } from "../../src/plan/expression.ts";
import { eventually } from "../support/client.ts";
import { TcpProxy } from "../support/proxy.ts";
import { ID, NAME, nameOf, networkTo, on, readAll, resultStage, run, scanOf, startServers } from "./nodes.ts";

const ROW_COUNT = 200_000;
const servers = await startServers(ROW_COUNT);
const { segments, nodes } = servers;
const network = networkTo(nodes);
const everyRow = Array.from({ length: ROW_COUNT }, (_, id) => [id, nameOf(id)]);
const byId = (rows) => rows.toSorted(([left], [right]) => left - right);
const atRest = () => Object.values(mailboxGauges).every((bytes) => bytes === 0);
const wholeTable = [resultStage(on("a", scanOf(segments)))];

afterEach(() => eventually(() => atRest() && nodes.every(({ engine }) => engine.memoryBytesUsed() === 0)));
afterAll(() => {
  network.close();
  return servers.close();
});

describe("an exchange", () => {
  const id = reference(ID);
  const name = reference(NAME);
  const received = { kind: "shared", sharedId: 2, input: scanOf([]), columns: [ID, NAME], columnIds: [1, 2] };

  function exchange(distribution, receivers, wrap = (plan) => plan) {
    const workers = [on("a", wrap(scanOf(segments.slice(0, 1)))), on("b", wrap(scanOf(segments.slice(1))))];
    const output = { kind: "exchange", receiverStageId: 1, distribution };
    return [{ id: 2, columnIds: [1, 2], output, workers }, resultStage(...receivers)];
  }
  const both = [on("a", received), on("b", received)];

  test.each([{}, { windowBytes: 1, highWaterBytes: 1024, lowWaterBytes: 0 }])("by hash, with %j", async (settings) => {
    const answer = await readAll(run(exchange({ kind: "hash", keys: [name] }, both), servers, network, settings));
    expect(answer.error).toBeUndefined();
    expect(answer.rowsScanned).toBe(ROW_COUNT);
    expect(byId(answer.rows)).toEqual(everyRow);
  });

  test("by broadcast gives each receiver every row", async () => {
    const { rows } = await readAll(run(exchange({ kind: "broadcast" }, both), servers, network));
    expect(byId(rows)).toEqual(everyRow.flatMap((row) => [row, row]));
  });

  test("by number goes on when one receiver has had enough", async () => {
    const receivers = [on("a", { kind: "limit", input: received, offset: 0, limit: 3 }), on("b", received)];
    const { rows } = await readAll(run(exchange({ kind: "direct", worker: id }, receivers), servers, network));
    expect(rows.filter(([number]) => number % 2 === 0)).toHaveLength(3);
    expect(byId(rows.filter(([number]) => number % 2 === 1))).toEqual(everyRow.filter(([number]) => number % 2 === 1));
  });

  test("by merge keeps the order", async () => {
    const keys = [{ expression: id, descending: true, nullsFirst: false }];
    const sorted = (input) => ({ kind: "sort", input, keys, offset: 0 });
    const stages = exchange({ kind: "merge", keys }, [on("b", received)], sorted);
    const { rows } = await readAll(run(stages, servers, network, { windowBytes: 2 ** 16, highWaterBytes: 2 ** 18 }));
    expect(rows).toEqual(everyRow.toReversed());
  });

  test("that is cancelled halfway leaves nothing behind", async () => {
    const supply = run(exchange({ kind: "hash", keys: [id] }, both), servers, network, {
      windowBytes: 1,
      highWaterBytes: 1024,
    });
    await supply.take();
    supply.cancel();
    expect((await readAll(supply)).error.code).toBe("cancelled");
  });
});

describe("a stalled reader", () => {
  const KIB = 1024;
  const small = { windowBytes: 256 * KIB, highWaterBytes: 512 * KIB, lowWaterBytes: 128 * KIB, batchRowsMax: 512 };
  /** A bound may be passed by one chunk from each of two threads. */
  const SLACK = 320 * KIB;
  const resultBytes = JSON.stringify(everyRow).length - 1;

  /** A whole other query on the same link gives the stalled one time to pass its bounds, if it can. */
  async function runAnother() {
    expect((await readAll(run(wholeTable, servers, network))).rows).toHaveLength(ROW_COUNT);
  }

  test.each([256 * KIB, 2048 * KIB])(
    "is sent one window of %d bytes, and delays no other query",
    async (windowBytes) => {
      const supply = run(wholeTable, servers, network, { ...small, windowBytes });
      await eventually(() => mailboxGauges.inboundBytes >= windowBytes);
      await runAnother();
      expect(mailboxGauges.inboundBytes).toBeLessThan(windowBytes + SLACK);
      expect(byId((await readAll(supply)).rows)).toEqual(everyRow);
    },
  );

  test.each([512 * KIB, 2048 * KIB])("stalls its sender at a high water mark of %d", async (highWaterBytes) => {
    const supply = run(wholeTable, servers, network, { ...small, highWaterBytes });
    await eventually(() => mailboxGauges.outboundBytes >= small.lowWaterBytes);
    await runAnother();
    expect(mailboxGauges.outboundBytes).toBeGreaterThan(highWaterBytes - small.windowBytes - SLACK);
    expect(mailboxGauges.outboundBytes).toBeLessThan(highWaterBytes + SLACK);
    supply.cancel();
  });

  test("does not stall its sender without backpressure", async () => {
    const supply = run(wholeTable, servers, network, { ...small, hasBackpressure: false });
    await eventually(() => mailboxGauges.outboundBytes + mailboxGauges.inboundBytes === resultBytes);
    expect((await readAll(supply)).rows).toHaveLength(ROW_COUNT);
  });

  test("times out", async () => {
    const supply = run(wholeTable, servers, network, { ...small, timeoutMs: 200 });
    expect((await supply.outcome()).error.code).toBe("timeout");
  });

  test("whose broker goes silent has its stages ended", async () => {
    using relay = await TcpProxy.start(new URL(nodes[0].rpcUrl).port);
    using hanging = networkTo([{ id: "a", rpcUrl: relay.url }], { silenceMsMax: 300, failureDetector: "NO_OP" });
    const supply = run(wholeTable, servers, hanging, small);
    await eventually(() => mailboxGauges.outboundBytes > 0);
    relay.suffer("stalled");
    await eventually(() => nodes[0].engine.memoryBytesUsed() === 0);
    expect(mailboxGauges.outboundBytes).toBe(0);
    supply.cancel();
  });
});

describe("a segment", () => {
  test("that a server lacks is an error that names the server", async () => {
    const stages = [resultStage(on("b", scanOf([{ ...segments[0], path: "absent.segment" }])))];
    const { error } = await readAll(run(stages, servers, network));
    expect(error).toMatchObject({ code: "damagedSegment", details: { nodeId: "b" } });
  });

  test("is looked for only in the server's own folder", async () => {
    const stages = [resultStage(on("b", scanOf([{ ...segments[0], path: `../other/${segments[0].path}` }])))];
    expect((await readAll(run(stages, servers, network))).rows).toHaveLength(ROW_COUNT / 4);
  });
});

describe("a silent server", () => {
  const fewRows = [resultStage(on("a", { kind: "limit", input: scanOf(segments), offset: 0, limit: 1 }))];

  test("is lost until it answers a probe", async () => {
    using relay = await TcpProxy.start(new URL(nodes[0].rpcUrl).port);
    using watching = networkTo([{ id: "a", rpcUrl: relay.url }], { silenceMsMax: 300, probeDelayMs: 10 });
    relay.suffer("stalled");
    const { error } = await readAll(run(fewRows, servers, watching));
    expect(error).toMatchObject({ code: "unavailable", details: { nodeId: "a" } });
    expect(watching.lostNodes()).toEqual(["a"]);
    relay.suffer(undefined);
    await eventually(() => watching.lostNodes().length === 0);
    expect((await readAll(run(fewRows, servers, watching))).rows).toHaveLength(1);
  });

  test("is not lost once it has a new address", async () => {
    using relay = await TcpProxy.start(new URL(nodes[0].rpcUrl).port);
    const listed = [{ id: "a", rpcUrl: relay.url }];
    using watching = networkTo(listed, { silenceMsMax: 100 });
    relay.suffer("stalled");
    await readAll(run(fewRows, servers, watching));
    expect(watching.lostNodes()).toEqual(["a"]);
    listed[0] = nodes[0];
    expect(watching.lostNodes()).toEqual([]);
  });

  test("is left to keep-alive when the detector is off", async () => {
    using relay = await TcpProxy.start(new URL(nodes[0].rpcUrl).port);
    const settings = { failureDetector: "NO_OP", silenceMsMax: 100, keepAliveMs: 200, keepAliveTimeoutMs: 200 };
    using pinging = networkTo([{ id: "a", rpcUrl: relay.url }], settings);
    relay.suffer("stalled");
    const { error } = await readAll(run(fewRows, servers, pinging));
    expect(error.message).toBe("a is unavailable: PING timed out");
    expect(pinging.lostNodes()).toEqual([]);
  });
});
