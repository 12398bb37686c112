// Ways to run a query that must all give the same answer.
import { randomUUID } from "node:crypto";
import { indexesOf } from "../../../src/catalog/table-config.ts";
import { SegmentWriter } from "../../../src/storage/writer.ts";
import { parseColumns, toValue } from "../../support/columns.ts";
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
  "loaded as the table changed": ["changed", {}],
  "planned as if large": ["inflated", {}],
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

/** Each segment has the least schema that holds its rows, as if columns were added and widened after it. */
class ChangedDatabase extends IndexedDatabase {
  addTable(name, columnsText, rows, options = {}) {
    super.addTable(name, columnsText, [], options);
    const { config, schema } = this.catalog.table(name);
    const segmentRows = options.segmentRows ?? Math.ceil(rows.length / 2);
    for (let index = 0; index * segmentRows < rows.length; index++) {
      const own = rows.slice(index * segmentRows, (index + 1) * segmentRows);
      const columns = schema.fields
        .map((column, position) => ({ ...column, cells: own.map((row) => row[position]) }))
        .filter(({ cells }, position) => position === 0 || cells.some((cell) => cell !== null))
        .map((column) => ({ ...column, type: narrowestType(column) }));
      // Every other segment is older than the indexes.
      const arrangement = index % 2 === 0 ? {} : { indexes: indexesOf(config, schema) };
      const writer = new SegmentWriter(this.catalog.files.segments, randomUUID(), columns, arrangement);
      for (const [position, { type, cells }] of columns.entries()) {
        for (const cell of cells) writer.buffers[position].append(toValue(type, cell));
      }
      writer.flush();
      this.catalog.addSegments(name, writer.written);
    }
  }
}

function narrowestType({ type, cells }) {
  const keeps = (narrow) => cells.every((cell) => cell === null || narrow(Number(cell)) === cell);
  if (type.name === "LONG" && keeps((number) => number | 0)) return { name: "INT" };
  return type.name === "DOUBLE" && keeps(Math.fround) ? { name: "FLOAT" } : type;
}

/** One process, with the statistics of far larger tables. */
class InflatedDatabase extends PretendCluster {
  snapshot() {
    return { tables: super.snapshot().tables };
  }
}

const PLACES = {
  local: () => new TestDatabase(),
  indexed: () => new IndexedDatabase(),
  changed: () => new ChangedDatabase(),
  inflated: () => new InflatedDatabase({ scale: 1e5 }),
  cluster: () => new PretendCluster(),
  large: () => new PretendCluster({ scale: 1e5, isPartitioned: true }),
};

export const VARIANT_NAMES = Object.keys(VARIANTS);

/** The same tables in each place that the variants need. */
export class TestDatabases {
  databases = {};

  /** The SQL files leave one to the fuzzer, since they get the same plans when distributed as if large. */
  constructor(names = VARIANT_NAMES.filter((name) => name !== "planned as if large")) {
    this.chosen = names.map((name) => [name, VARIANTS[name]]);
    for (const [, [place]] of this.chosen) this.databases[place] ??= PLACES[place]();
  }

  addTable(...table) {
    for (const database of Object.values(this.databases)) database.addTable(...table);
  }

  variants() {
    return this.chosen.map(([variant, [place, options]]) => ({
      variant,
      query: (sql, common = {}) => this.databases[place].query(sql, { ...common, ...options }),
    }));
  }

  close() {
    for (const database of Object.values(this.databases)) database.close();
  }
}
