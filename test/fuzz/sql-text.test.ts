// The statements of the SQL tests, with words dropped, repeated, swapped and borrowed from one another.
import { afterAll, expect, test } from "bun:test";
import { SoleraError } from "../../src/errors/errors.ts";
import { parse } from "../../src/sql/parse.ts";
import { any } from "../sql/fuzz/tables.ts";
import { readSqlFile, sqlFileNames } from "../sql/runner/sql-file.ts";
import { TestDatabase } from "../support/database.ts";
import { faultOfError, faultsIn, TIMEOUT_MS } from "./damage.ts";

const TOKEN = /'[^']*'|[\w.$]+|[<>=!|:]+|\S/g;
const ODD_CONSTANTS = ["0", "-1", "NULL", "2147483648", "9223372036854775807", "-9223372036854775808", "1e400", "0.5"];
const ODD_TEXTS = ["''", "'%'", "'\\'", "'('", "'😀'", "'1e999999999'", "'9999-99-99'", "X'0'", "TRUE", "[]", "[NULL]"];
const ODD_MARKS = ["'", '"', "/*", "/*+", "--", "\0", "\ud800", "?", "$0", "U&'\\", "((((((((", ";", "*", "."];

const files = sqlFileNames()
  .filter((name) => !/^(large-|errors)/.test(name))
  .map((name) => ({ name, ...readSqlFile(name) }));
const statements = files.flatMap((file) =>
  file.cases.map(({ sql, notes }) => ({ file, tokens: sql.match(TOKEN), isSse: notes.has("sse") })),
);
const allTokens = statements.flatMap(({ tokens }) => tokens);
const functionNames = allTokens.filter((_, index) => allTokens[index + 1] === "(");

const databases = new Map();
afterAll(() => {
  for (const database of databases.values()) database.close();
});

function databaseOf(file) {
  return databases.getOrInsertComputed(file, () => {
    const database = new TestDatabase();
    for (const { name, columns, makeRows, options } of file.tables) {
      database.addTable(name, columns, makeRows().slice(0, 50), options);
    }
    return database;
  });
}

/** A change that leaves the statement likely to parse, so that it reaches the binder. */
function gentlyChanged(random, tokens) {
  const place = random.below(tokens.length);
  const token = tokens[place];
  if (tokens[place + 1] === "(") return tokens.with(place, any(random, functionNames));
  if (/^[A-Z]+$|^[^\w']/.test(token)) return tokens;
  const own = tokens.filter((each) => /^[a-z\d']/.test(each));
  return tokens.with(place, any(random, any(random, [ODD_CONSTANTS, ODD_TEXTS, own, own])));
}

function changed(random, tokens) {
  const place = random.below(tokens.length);
  const borrowed = any(random, statements).tokens;
  const start = random.below(borrowed.length);
  return any(random, [
    () => tokens.toSpliced(place, 1 + random.skewed(5)),
    () => tokens.slice(0, place),
    () => tokens.toSpliced(place, random.below(2), any(random, allTokens)),
    () => tokens.toSpliced(place, random.below(2), any(random, [...ODD_MARKS, ...ODD_CONSTANTS, ...ODD_TEXTS])),
    () => tokens.toSpliced(place, random.below(4), ...borrowed.slice(start, start + 1 + random.below(8))),
    () => tokens.toSpliced(place, 0, ...tokens.slice(place, place + 1 + random.below(6))),
  ])();
}

function errorOfParsing(sql) {
  try {
    parse(sql);
    return undefined;
  } catch (error) {
    return error;
  }
}

test(
  "any text is parsed or refused",
  async () => {
    const faults = await faultsIn(10_000, (random) => {
      let { tokens } = any(random, statements);
      for (let count = random.below(3); count >= 0; count--) tokens = changed(random, tokens);
      const sql = tokens.join(any(random, [" ", " ", " ", ""]));
      const error = errorOfParsing(sql);
      return error && !(error instanceof SoleraError) && `${sql}: ${error.stack}`;
    });
    expect(faults).toEqual([]);
  },
  TIMEOUT_MS,
);

test(
  "any statement that parses gives an answer or a clear error",
  async () => {
    const counts = { answered: 0, refused: 0 };
    const faults = await faultsIn(1000, async (random, seed) => {
      const file = files[Math.floor(seed / 50) % files.length];
      const { tokens, isSse } = any(
        random,
        statements.filter((statement) => statement.file === file),
      );
      let sql = tokens.join(" ");
      while (sql === tokens.join(" ") || errorOfParsing(sql)) {
        sql = any(random, [changed, changed, gentlyChanged])(random, tokens).join(" ");
      }
      const useMultistageEngine = random.below(8) === 0 ? isSse : !isSse;
      // A series may rightly be of billions of numbers.
      if (/generate/i.test(sql)) return undefined;
      const options = { useMultistageEngine, timeoutMs: 60_000, maxQueryMemoryBytes: 2 ** 26 };
      const error = await databaseOf(file)
        .query(sql, options)
        .then(
          () => undefined,
          (thrown) => thrown,
        );
      counts[error ? "refused" : "answered"]++;
      return error && faultOfError(error) && `${sql}: ${error.message}`;
    });
    expect(faults).toEqual([]);
    expect(Math.min(counts.answered, counts.refused)).toBeGreaterThan(100);
  },
  TIMEOUT_MS,
);
