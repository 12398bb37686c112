// Ways to run a query that must all give the same answer.
import { parseColumns } from "../../support/columns.ts";
import { TestDatabase } from "../../support/database.ts";
import { PretendCluster } from "../../support/pretend-cluster.ts";

const UNLIMITED_LITE = { usePhysicalOptimizer: true, useLiteMode: true, liteModeLeafStageLimit: 1e12 };

/** Each is where it runs, and its query options. */
const VARIANTS = {
  standard: ["local", {}],
  "tiny batches": ["local", { batchRows: 3 }],
  "one thread": ["local", { maxExecutionThreads: 1 }],
  unoptimized: ["local", { useOptimizer: false }],
  "every column indexed": ["indexed", {}],
  distributed: ["cluster", {}],
  "Lite Mode": ["cluster", UNLIMITED_LITE],
  "distributed as if large": ["large", {}],
  "brokers as workers": ["large", { "broker.worker.enabled": true, useSpools: false }],
};

/** None is sorted, since some cases rely on the order in which rows were added. */
class IndexedDatabase extends TestDatabase {
  addTable(name, columnsText, rows, options = {}) {
    const names = parseColumns(columnsText).map((column) => column.name);
    const tableIndexConfig = {
      ...options.tableIndexConfig,
      invertedIndexColumns: names,
      rangeIndexColumns: names.filter((_, index) => index % 3 === 2),
      bloomFilterColumns: names.filter((_, index) => index % 2 === 0),
    };
    super.addTable(name, columnsText, rows, { ...options, tableIndexConfig });
  }
}

/** The same tables in one process and on three servers. */
export class TestDatabases {
  databases = {
    local: new TestDatabase(),
    indexed: new IndexedDatabase(),
    cluster: new PretendCluster(),
    large: new PretendCluster({ scale: 1e5, isPartitioned: true }),
  };

  addTable(...table) {
    for (const database of Object.values(this.databases)) database.addTable(...table);
  }

  variants() {
    return Object.entries(VARIANTS).map(([variant, [place, options]]) => ({
      variant,
      query: (sql, common = {}) => this.databases[place].query(sql, { ...common, ...options }),
    }));
  }

  close() {
    for (const database of Object.values(this.databases)) database.close();
  }
}
