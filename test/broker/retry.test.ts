// Which failures a broker retries, and what its client sees of the attempts.
import { expect, test } from "bun:test";
import { HELD_BYTES_MAX, runWithRetries } from "../../src/broker/retry.ts";

const columns = (name = "n") => ({ kind: "columns", columns: [{ name, type: { name: "INT" } }] });
const rows = (byteCount) => ({ kind: "rows", bytes: new Uint8Array(byteCount), rowCount: 1 });
const done = { kind: "end" };
const failed = (code, nodeId) => ({ kind: "end", error: { code, message: code, details: { nodeId } } });

/** Each attempt gives the next script's events. The last script repeats. */
async function play(...scripts) {
  const requests = [];
  const run = (request) => {
    const events = [...scripts[Math.min(requests.push(request), scripts.length) - 1]];
    return { next: async () => events.shift(), cancel() {} };
  };
  const running = runWithRetries({ run }, { sql: "" });
  const events = [await running.next()];
  while (events.at(-1).kind !== "end") events.push(await running.next());
  return { events, requests, exclusions: requests.map(({ excludedNodes = [] }) => excludedNodes.join()) };
}

test("each failed node is left out of the next attempt, and only the last attempt's rows are seen", async () => {
  const { events, requests, exclusions } = await play(
    [columns(), rows(HELD_BYTES_MAX), failed("unavailable", "a")],
    [columns(), rows(2), failed("damagedSegment", "b")],
    [columns(), rows(3), done],
  );
  expect(events).toEqual([columns(), rows(3), done]);
  expect(exclusions).toEqual(["", "a", "a,b"]);
  expect(new Set(requests.map(({ arrivalMs }) => arrivalMs)).size).toBe(1);
});

test("once rows have been passed on, a failure follows them", async () => {
  const script = [columns(), rows(HELD_BYTES_MAX), rows(1), rows(2), failed("unavailable", "a")];
  expect(await play(script)).toMatchObject({ events: script, exclusions: [""] });
});

test.each([
  ["execution", "a"],
  ["timeout", "a"],
  ["damagedSegment", undefined],
])("%s on node %p is not retried", async (code, nodeId) => {
  const { events, exclusions } = await play([columns(), rows(1), failed(code, nodeId)]);
  expect(events).toEqual([columns(), failed(code, nodeId)]);
  expect(exclusions).toEqual([""]);
});

test("a replica that is just coming back gets another chance", async () => {
  const { events, exclusions } = await play(
    [columns(), failed("unavailable", "a")],
    [failed("unavailable")],
    [columns(), done],
  );
  expect(events).toEqual([columns(), done]);
  expect(exclusions).toEqual(["", "a", ""]);
});

test("with no replica left, the error is what happened to the last one", async () => {
  const { events } = await play([columns(), failed("damagedSegment", "a")], [failed("unavailable")]);
  expect(events).toEqual([columns(), failed("damagedSegment", "a")]);
});

test("rows of other columns than those announced are never passed on", async () => {
  const { events } = await play([columns(), failed("unavailable", "a")], [columns("other"), rows(1), done]);
  expect(events).toEqual([columns(), failed("unavailable", "a")]);
});
