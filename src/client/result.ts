// A result as it streams in: Arrow batches, whose cells are decoded only when they are asked for.
import { Code, ConnectError } from "@connectrpc/connect";
import { type Column as ArrowColumn, type DataType, Type, tableFromIPC } from "@uwdata/flechette";
import { formatDecimal } from "../columns/decimal.ts";
import type { Header, QueryResponse, Stats } from "../rpc/generated/solera/query/v1/query_pb.ts";

export type Column = Readonly<{ name: string; type: string }>;

/** A LONG is a bigint, a BIG_DECIMAL its digits as text, and a TIMESTAMP a Date. */
export type Cell = null | boolean | number | bigint | string | Date | Uint8Array | Cell[] | Map<Cell, Cell>;
export type Row = Record<string, Cell>;

export type Result<Shape> = Readonly<{ columns: readonly Column[]; rows: Shape[]; stats: Stats }>;

const EXACT_VALUES = { useBigInt: true, useDecimalInt: true, useDate: true, useMap: true };

export class ResultStream implements AsyncIterable<Batch> {
  readonly queryId: string;
  readonly columns: readonly Column[];
  /** The Arrow IPC schema message. With each batch's `ipc` after it, it is an Arrow IPC stream. */
  readonly schema: Uint8Array;
  /** Set once the last batch has been taken. */
  stats: Stats | undefined;

  static async open(parts: AsyncIterator<QueryResponse>, cancel: () => void): Promise<ResultStream> {
    const first = await parts.next();
    if (first.done || first.value.part.case !== "header") throw incomplete();
    return new ResultStream(first.value.part.value, parts, cancel);
  }

  private constructor(
    header: Header,
    private readonly parts: AsyncIterator<QueryResponse>,
    readonly cancel: () => void,
  ) {
    this.queryId = header.queryId;
    this.columns = header.columns.map(({ name, type }) => ({ name, type }));
    this.schema = header.arrowSchema;
  }

  /** Takes all that is left, with each row as an object. */
  async all<Shape = Row>(): Promise<Result<Shape>> {
    const rows: Shape[] = [];
    for await (const batch of this) for (const row of batch.rows<Shape>()) rows.push(row);
    return { columns: this.columns, rows, stats: this.stats as Stats };
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Batch> {
    try {
      for (let next = await this.parts.next(); !next.done; next = await this.parts.next()) {
        const { part } = next.value;
        if (part.case === "arrow") yield new Batch(this.schema, part.value.ipc, part.value.rowCount);
        if (part.case === "stats") this.stats = part.value;
      }
      if (!this.stats) throw incomplete();
    } finally {
      // Aborting a call that has ended would cost its connection.
      if (!this.stats) this.cancel();
    }
  }
}

export class Batch {
  private decoded: readonly ArrowColumn<unknown>[] | undefined;
  private names: readonly string[] = [];

  constructor(
    private readonly schema: Uint8Array,
    /** Arrow IPC record batch messages. */
    readonly ipc: Uint8Array,
    readonly rowCount: number,
  ) {}

  cell(row: number, column: number): Cell {
    const source = this.columns()[column];
    return toCell(source.at(row), source.type);
  }

  column(index: number): Cell[] {
    const source = this.columns()[index];
    const values = source.toArray() as ArrayLike<unknown>;
    const cells = new Array<Cell>(values.length);
    for (let row = 0; row < values.length; row++) cells[row] = toCell(values[row], source.type);
    return cells;
  }

  /** Of columns with one name, the last wins. */
  rows<Shape = Row>(): Shape[] {
    const columns = this.columns().map((_, index) => this.column(index));
    // Copies of one object share its layout, and have even `__proto__` as a key of their own.
    const blank: Row = Object.fromEntries(this.names.map((name) => [name, null]));
    const rows: Shape[] = [];
    for (let row = 0; row < this.rowCount; row++) {
      const object = { ...blank };
      for (let index = 0; index < columns.length; index++) object[this.names[index]] = columns[index][row];
      rows.push(object as Shape);
    }
    return rows;
  }

  private columns(): readonly ArrowColumn<unknown>[] {
    if (this.decoded) return this.decoded;
    const table = tableFromIPC([this.schema, this.ipc].map(aligned), EXACT_VALUES);
    this.names = table.schema.fields.map(({ name }) => name);
    this.decoded = table.children;
    return this.decoded;
  }
}

/** Bytes lie anywhere in the message that carried them, but typed arrays need their alignment. */
function aligned(bytes: Uint8Array): Uint8Array {
  return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
}

function toCell(value: unknown, type: DataType): Cell {
  if (value === null || value === undefined) return null;
  switch (type.typeId) {
    case Type.Decimal:
      return formatDecimal({ units: value as bigint, scale: type.scale });
    case Type.List:
      return Array.from(value as ArrayLike<unknown>, (element) => toCell(element, type.children[0].type));
    case Type.Map: {
      const [keys, values] = (type.children[0].type as Extract<DataType, { typeId: typeof Type.Struct }>).children;
      const entries = [...(value as Map<unknown, unknown>)];
      return new Map(entries.map(([key, item]) => [toCell(key, keys.type), toCell(item, values.type)]));
    }
    default:
      return value as Cell;
  }
}

function incomplete(): ConnectError {
  return new ConnectError("The reply ended before the result did.", Code.DataLoss);
}
