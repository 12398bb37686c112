// The registry of settings, and the manual that is rendered from it.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { MANUAL_PATH, renderManual } from "../../src/settings/manual.ts";
import { startupSettings } from "../../src/settings/node.ts";
import { declarations, defaultSettings, withConfig, withOptions } from "../../src/settings/settings.ts";

test("docs/settings.md is what `bun run docs:settings` writes", () => {
  expect(readFileSync(MANUAL_PATH, "utf8")).toBe(renderManual());
});

test.each(["config", "option"])("no two settings share a %s name", (spelling) => {
  const rows = [...Object.values(declarations), ...Object.values(startupSettings)];
  const names = rows.flatMap((row) => row[spelling]?.toLowerCase() ?? []);
  expect([...new Set(names)]).toEqual(names);
});

test("names ignore letter case, and the later value wins", () => {
  const options = [
    ["timeoutMs", "1"],
    ["TIMEOUTMS", " 2 "],
    ["groupByMode", "sql"],
  ];
  expect(withOptions(defaultSettings, options)).toEqual({ ...defaultSettings, timeoutMs: 2 });
});

test("a value that is not allowed is refused under the name that was given", () => {
  expect(() => withConfig(defaultSettings, [["default.hyperloglog.log2m", "99"]])).toThrow(
    /^default\.hyperloglog\.log2m must be a whole number from \d+ to \d+, not '99'\.$/,
  );
});

test.each([
  ["timeoutMss", "1", "Solera has no query option timeoutMss. Did you mean timeoutMs?"],
  ["ignoreMissingSegments", "true", "ignoreMissingSegments=true is not supported. A query reads every segment"],
  ["multiStageLeafLimit", "10", "liteModeLeafStageLimit"],
  ["maxServerResponseSizeBytes", "10", "maxQueryResponseSizeBytes caps the reply"],
])("%s=%s, which would do nothing, is refused unless the config lets it pass", (name, value, message) => {
  expect(() => withOptions(defaultSettings, [[name, value]])).toThrow(message);
  const lenient = withConfig(defaultSettings, [["pinot.broker.query.option.validationMode", "NONE"]]);
  expect(withOptions(lenient, [[name, value]])).toEqual(lenient);
});

test("an option of Pinot's that asks for what is always so is accepted", () => {
  expect(withOptions(defaultSettings, [["skipUnavailableServers", "FALSE"]])).toEqual(defaultSettings);
});
