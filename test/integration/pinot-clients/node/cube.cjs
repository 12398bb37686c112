// Cube's driver against Solera, with SQL that Cube's compiler writes. It prints what it reads, a line at a time.
const { PinotDriver } = require("@cubejs-backend/pinot-driver");
const { prepareCompiler } = require("@cubejs-backend/schema-compiler");

const MODEL = `cube("pets", {
  sql_table: "pets",
  measures: {
    count: { type: "count" },
    mean: { type: "avg", sql: "age" },
    kinds: { type: "countDistinctApprox", sql: "tame" },
    recent: { type: "sum", sql: "age", rollingWindow: { trailing: "730 day" } },
  },
  dimensions: {
    name: { type: "string", sql: "name" },
    born: { type: "time", sql: "born", granularities: { biennium: { interval: "2 years", origin: "2018-01-01" } } },
  },
})`;

const BY_YEAR = [{ dimension: "pets.born", granularity: "year", dateRange: ["2021-01-01", "2024-12-31"] }];
const QUERIES = [
  { measures: ["pets.count", "pets.mean", "pets.kinds"] },
  { dimensions: ["pets.name"], filters: [{ member: "pets.name", operator: "endsWith", values: ["'hara"] }] },
  { measures: ["pets.count"], timeDimensions: BY_YEAR },
  { measures: ["pets.recent"], timeDimensions: BY_YEAR },
  { measures: ["pets.mean"], timeDimensions: [{ dimension: "pets.born", granularity: "biennium" }] },
];

async function main(broker) {
  const [host, port] = broker.split(":");
  const driver = new PinotDriver({ host, port });
  await driver.testConnection();
  console.log(JSON.stringify(await driver.query("SELECT name FROM pets WHERE age = ?", [3])));

  console.log(JSON.stringify(await driver.downloadQueryResults("SELECT age, born FROM pets WHERE age < 0", [])));
  console.log(await driver.query("SELECT * FROM cats", []).catch((error) => error.message));

  const repository = {
    localPath: () => __dirname,
    dataSchemaFiles: async () => [{ fileName: "pets.js", content: MODEL }],
  };
  // The native part is for Jinja, which this model does not use.
  const compilers = prepareCompiler(repository, { adapter: "pinot", nativeInstance: { newJinjaEngine: () => ({}) } });
  await compilers.compiler.compile();
  const Dialect = PinotDriver.dialectClass();
  for (const query of QUERIES) {
    const rows = await driver.query(...new Dialect(compilers, { ...query, timezone: "UTC" }).buildSqlAndParams());
    console.log(JSON.stringify(rows.map(Object.values)));
  }
}

main(...process.argv.slice(2));
