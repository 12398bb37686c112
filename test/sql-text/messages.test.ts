// A mistake gets one sentence that says what is wrong and where.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { messageFor } from "./binding.ts";

test.each([
  ["", "Expected SELECT but found the end of the query (line 1, column 1)."],
  ["SELECT a,\r\n  FROM t", "Expected an expression but found FROM (line 2, column 3)."],
  ["SELECT '😀' + FROM t", "Expected an expression but found FROM (line 1, column 14)."],
  ["SELECT (1", 'Expected ")" but found the end of the query (line 1, column 10).'],
  ["SELECT 'a", "This string is never closed (line 1, column 8)."],
  ["SELECT 1 /* a", "This comment is never closed (line 1, column 10)."],
  ["SELECT `a`", "Names are quoted with double quotes, not backticks (line 1, column 8)."],
  ["SELECT X'abc'", "A bytes literal takes pairs of hexadecimal digits (line 1, column 8)."],
  ["SELECT 1; SELECT 2", "A request holds one query, but a second begins (line 1, column 11)."],
  ["SELECT 1 FROM pets JOIN pets p", "Expected ON or USING but found the end of the query (line 1, column 31)."],
  ["SELECT /*+ a(b= */ 1", "Expected a value but found the end of the query (line 1, column 17)."],
  ["DELETE FROM pets", "DELETE is not supported, as tables are changed through the controller (line 1, column 1)."],
  ["SELECT 1 FROM pest", "There is no table pest (line 1, column 15); did you mean pets?"],
  ["SELECT nmae FROM pets", "There is no column nmae (line 1, column 8); did you mean name?"],
  ["SELECT weight FROM pets", "There is no column weight (line 1, column 8)."],
  ["SELECT pet.id FROM pets", "No table in FROM is called pet (line 1, column 8); did you mean pets?"],
  ["SELECT id FROM pets a, pets b", "The column id is ambiguous, as it may be a.id or b.id (line 1, column 8)."],
  ["SELECT name, count(*) FROM pets", "The column name must be in GROUP BY or inside an aggregate (line 1, column 8)."],
  ["SELECT 1 FROM pets WHERE name", "A condition must be BOOLEAN, not STRING (line 1, column 26)."],
  ["SELECT 30d_total", "30d_total is no number, and as a name it needs double quotes (line 1, column 8)."],
  ["SELECT 2 * 1_000", "1_000 is no number, and as a name it needs double quotes (line 1, column 12)."],
  ["SELECT id ISNULL FROM pets", "ISNULL is not supported, so use IS NULL (line 1, column 11)."],
  ["SELECT id NOTNULL FROM pets", "NOTNULL is not supported, so use IS NOT NULL (line 1, column 11)."],
  ["SELECT floor(1, 2 TO DAY)", 'Expected ")" but found TO (line 1, column 19).'],
  ["SELECT 1 LIMIT -1", "LIMIT cannot be negative (line 1, column 16)."],
])("%j", (sql, message) => {
  expect(messageFor(sql)).toBe(message);
});

test("a join in the single-stage dialect says how to turn the other on", () => {
  expect(messageFor("SET useMultistageEngine = false; SELECT 1 FROM pets a, pets b")).toContain(
    "useMultistageEngine = true",
  );
});

test("a query with a few words changed is either bound or refused in the user's terms", async () => {
  const queries = [
    "WITH w AS ( SELECT * FROM pets ) SELECT name , sum ( id ) FILTER ( WHERE id > 1 ) FROM w GROUP BY ROLLUP ( 1 ) ORDER BY 2",
    "SELECT lag ( id , 1 ) OVER ( ORDER BY id RANGE 1 PRECEDING ) FROM pets p CROSS JOIN UNNEST ( tags ) AS u ( t ) LIMIT 1",
    "SELECT CASE WHEN ( id , name ) IN ( SELECT 1 , 'a' ) THEN INTERVAL '1' DAY * 2 END FROM pets UNION VALUES ( NULL )",
    "SELECT DISTINCT a . * FROM pets a ASOF JOIN pets b MATCH_CONDITION ( a . id > b . id ) USING ( name ) ORDER BY ALL",
  ].map((sql) => sql.split(" "));
  const edit = fc.tuple(fc.nat(), fc.constantFrom("", ...queries.flat()));
  const property = fc.property(fc.constantFrom(...queries), fc.array(edit, { maxLength: 2 }), (words, edits) => {
    const sql = edits.reduce((changed, [place, word]) => changed.with(place % words.length, word), words).join(" ");
    expect(messageFor(sql) ?? "Bound.").not.toContain("\n");
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});
