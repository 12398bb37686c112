// A cluster without sockets: one engine serves several node ids, and its stages meet through real mailboxes.
import { partitionerOf } from "../../src/functions/partition/partitioner.ts";
import { parseColumns, toValue } from "./columns.ts";
import { TestDatabase } from "./database.ts";

export function node(id, role, changes = {}) {
  return { id, role, rpcUrl: "", tags: [], isWorker: true, isDraining: false, ...changes };
}

const SERVERS = ["a", "b", "c"];
const NODES = [...SERVERS.map((id) => node(id, "server")), node("x", "broker"), node("y", "broker")];

/** A partitioned table has a segment for each row, which keeps the rows in their order. */
const PARTITIONED_ROWS_MAX = 120;

export class PretendCluster extends TestDatabase {
  /** By table, what a controller would know of it and its segments. */
  contents = new Map();

  /**
   * Tables claim `scale` times their rows, so that small ones get the plans of large ones.
   * With `isPartitioned`, small tables are partitioned by their first column, unless their option `keepsSegments` is set.
   */
  constructor({ scale = 1, isPartitioned = false } = {}) {
    super();
    this.scale = scale;
    this.isPartitioned = isPartitioned;
  }

  addTable(name, columnsText, rows, options = {}) {
    const isPartitioned = this.isPartitioned && !options.keepsSegments && rows.length <= PARTITIONED_ROWS_MAX;
    const segmentRows = isPartitioned ? 1 : (options.segmentRows ?? Math.max(Math.ceil(rows.length / 4), 1));
    super.addTable(name, columnsText, rows, { ...options, segmentRows });
    const columns = parseColumns(columnsText);
    const partitioning = { column: columns[0].name, functionName: "Murmur", count: 5, functionConfig: {} };
    const facts = Array.from({ length: Math.ceil(rows.length / segmentRows) }, (_, index) => {
      const own = rows.slice(index * segmentRows, (index + 1) * segmentRows);
      const partition = isPartitioned ? partitionerOf(partitioning)(toValue(columns[0].type, own[0][0])) : undefined;
      return { partition, ranges: rangesOf(columns, own) };
    });
    this.contents.set(name, { partitioning: isPartitioned ? partitioning : undefined, facts });
  }

  snapshot() {
    const tables = super.snapshot().tables.values();
    return { tables: new Map(tables.map((table, index) => [table.name, this.placed(table, index)])), nodes: NODES };
  }

  /** Unless it is partitioned, each table starts at another server. */
  placed(table, firstServer) {
    const { partitioning, facts } = this.contents.get(table.name);
    const segments = table.segments.map((segment, index) => {
      const server = SERVERS[(facts[index].partition ?? firstServer + index) % SERVERS.length];
      return { ...segment, ...facts[index], replicas: table.isDimension ? SERVERS : [server] };
    });
    const columns = table.columns.map((column) => {
      const { distinctCount } = column.statistics;
      const isKeyLike = 2 * distinctCount > table.rowCount;
      const statistics = { ...column.statistics, distinctCount: distinctCount * (isKeyLike ? this.scale : 1) };
      return { ...column, statistics };
    });
    return { ...table, partitioning, segments, columns, rowCount: table.rowCount * this.scale };
  }
}

function rangesOf(columns, rows) {
  const ranges = {};
  for (const [index, { name, type }] of columns.entries()) {
    if (!["INT", "LONG", "TIMESTAMP", "DOUBLE"].includes(type.name)) continue;
    const values = rows.map((row) => toValue(type, row[index])).filter((value) => value !== null);
    if (values.length === 0 || values.some(Number.isNaN)) continue;
    values.sort((left, right) => Number(left > right) - Number(left < right));
    ranges[name] = [values[0], values.at(-1)];
  }
  return ranges;
}
