// Every case of the SQL files still has its answer when it gets the plan of a statement with another constant.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { Random } from "../../bench/workloads/generate.ts";
import { shapeOfStatement } from "../../src/sql/shape.ts";
import { faultsOf, TIMEOUT_MS } from "../sql/runner/faults.ts";
import { readSqlFile, sqlFileNames } from "../sql/runner/sql-file.ts";
import { TestDatabase } from "../support/database.ts";

/** How many of each case's constants are tried. Set it higher after a change to `src/bind/blanks.ts`. */
const TRIES = Number(process.env.SOLERA_TEST_CONSTANTS ?? 1);

/** Near the token's own value, or that of another in the statement, so that it binds and sometimes coincides. */
function otherConstant(token, tokens, random) {
  const peers = tokens.filter(({ kind, text }) => kind === token.kind && text !== token.text && text.length < 3);
  const borrowed = peers.length > 0 && random.below(3) === 0 ? peers[random.below(peers.length)].text : undefined;
  const nudged = token.text.replace(/\d(?=\D*$)/, (digit) => (Number(digit) + 1 + random.below(9)) % 10);
  if (token.kind === "number") return borrowed ?? nudged;
  return `'${(borrowed ?? (nudged === token.text ? `${nudged}a` : nudged)).replaceAll("'", "''")}'`;
}

function constantsOf(sql) {
  try {
    return shapeOfStatement(sql).constants;
  } catch {
    return [];
  }
}

for (const fileName of sqlFileNames().filter((name) => !name.startsWith("large-"))) {
  describe(fileName, () => {
    const { tables, cases } = readSqlFile(fileName);
    let database = null;
    beforeAll(() => {
      database = new TestDatabase();
      for (const { name, columns, makeRows, options } of tables) database.addTable(name, columns, makeRows(), options);
    });
    afterAll(() => database.close());

    /** The first statement of a shape is planned as it is, and the second becomes its template. */
    function afterOthersWith(token, tokens, random) {
      const query = async (sql, options) => {
        const unique = { ...options, applicationName: `try ${random.below(1e9)}` };
        const changed = (constant) => sql.slice(0, token.span.start) + constant + sql.slice(token.span.end);
        const other = otherConstant(token, tokens, random);
        const spelledAnew = token.kind === "number" ? `0${other}` : `N${other}`;
        for (const constant of [spelledAnew, other]) await database.query(changed(constant), unique).catch(() => {});
        return database.query(sql, unique);
      };
      return { variant: `after another value for ${token.text}`, query };
    }

    test(
      "a template gives the answers that fresh plans do",
      async () => {
        for (const sqlCase of cases) {
          const random = new Random(sqlCase.sql);
          const tokens = constantsOf(sqlCase.sql);
          const first = random.below(tokens.length);
          const tried = [...tokens.slice(first), ...tokens.slice(0, first)].slice(0, TRIES);
          const variants = tried.map((token) => afterOthersWith(token, tokens, random));
          expect(await faultsOf(variants, sqlCase), sqlCase.sql).toEqual([]);
        }
      },
      TIMEOUT_MS,
    );
  });
}
