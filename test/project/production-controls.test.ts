// Every control in the operations guide's table is a setting, and some test puts it to work.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startupSettings } from "../../src/settings/node.ts";
import { declarations } from "../../src/settings/settings.ts";

const read = (path) => readFileSync(join(import.meta.dirname, "../..", path), "utf8");

const WALK = "test/integration/production.test.ts";

/** The controls that the walk leaves to the tests of their own parts, which need a slow peer or a close view. */
const SHOWN_ELSEWHERE = [
  [/workloadName|isSecondaryWorkload|maxExecutionThreads/, "test/guards/admission.test.ts"],
  [/pipeline\.breaker/, "test/guards/queries.test.ts"],
  [/drain\.ms/, "test/integration/guardrails.test.ts"],
  [/window\.bytes|water\.mark/, "test/integration/failure.test.ts"],
  [/backpressure|keep\.alive\.timeout/, "test/network/stages.test.ts"],
  [/keep\.alive/, "test/rpc/connection.test.ts"],
  [/pruning/i, "test/distribute/routing.test.ts"],
];

const table = read("docs/operations.md").split("## Pinot's controls")[1].split("\n## ")[0];
const controls = [...table.matchAll(/^\| (`.*?) +\|/gm)].flatMap(([, cell]) => cell.replaceAll("`", "").split(", "));
const settings = Object.entries({ ...declarations, ...startupSettings });

test("the guide has its table", () => {
  expect(controls).toContain("maxRowsInJoin");
});

test.each(controls)("%s", (control) => {
  const [field] = settings.find(([, { option, config }]) => option === control || config === control) ?? [];
  expect(field).toBeDefined();
  const path = SHOWN_ELSEWHERE.find(([pattern]) => pattern.test(control))?.[1] ?? WALK;
  expect(read(path).includes(control) || read(path).includes(field)).toBe(true);
});
