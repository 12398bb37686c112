// The warm-up's queries all run, and nobody who watches the node sees them.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { SAMPLE_QUERIES } from "../../src/node/sample.ts";
import { warmUp } from "../../src/node/warm-up.ts";
import { startEngine } from "../../src/schedule/engine.ts";
import { defaultSettings } from "../../src/settings/settings.ts";

let engine = null;
beforeAll(async () => {
  engine = await startEngine({ threadCount: 1 });
});
afterAll(() => engine.close());

/** The engine, noting what it is asked. */
function watched(asked) {
  const run = (request) => {
    asked.push(request);
    return engine.run(request);
  };
  return { threadCount: 1, run, rest: () => engine.rest() };
}

test("every sample query runs, is in no metric, and leaves no table or file behind", async () => {
  const [asked, ended] = [[], []];
  engine.onRunEnded((run) => ended.push(run));
  await warmUp(watched(asked));
  expect(asked.map(({ sql }) => sql)).toContainValues(SAMPLE_QUERIES.map((sql) => sql.replace("?", "0")));
  expect(ended).toEqual([]);
  expect(await Bun.file(asked[0].sample.tables.get("few").segments[0].path).exists()).toBe(false);
  const { error } = await engine.run({ sql: "SELECT * FROM few", settings: defaultSettings }).next();
  expect(error.code).toBe("unknownTable");
});
