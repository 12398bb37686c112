// How the shell cuts what is typed into statements, and what it offers for Tab.
import { expect, test } from "bun:test";
import { complete } from "../../src/cli/shell/completion.ts";
import { onOneLine, splitStatements } from "../../src/cli/shell/statements.ts";

test.each([
  ["SELECT 1; SELECT 2;;", ["SELECT 1", "SELECT 2"], ""],
  ["SELECT ';', 'it''s;', \";\" /* ; */ -- ;\n", [], "SELECT ';', 'it''s;', \";\" /* ; */ -- ;\n"],
  ["SELECT 4/2-1; -- done\n", ["SELECT 4/2-1"], ""],
  ["SELECT 1; SELECT 'a;\n", ["SELECT 1"], " SELECT 'a;\n"],
  ["/* open;\n", [], "/* open;\n"],
])("statements of %j", (text, statements, rest) => {
  expect(splitStatements(text)).toEqual({ statements, rest });
});

test("a statement on one line means the same", () => {
  expect(onOneLine("SELECT /*+ hint */ a, -- why\n  '--b'\nFROM t")).toBe("SELECT /*+ hint */ a,  '--b' FROM t");
});

test.each([
  ["SELECT * FROM ", ["orders"]],
  ["SELECT o.TOT", ["total"]],
  ["SELECT un", ['"unit price"', "union", "unnest"]],
  ["SEL", ["SELECT"]],
  ["SELECT dense_", [expect.stringMatching(/^dense_rank\($/i)]],
])("completions of %j", (text, expected) => {
  const columns = ["total", "unit price", "un\u001bsafe"].map((column) => ["orders", column]);
  expect(complete(text, columns)[0]).toEqual(expected);
});
