// Some thousand rows on their way through a pipeline. A column is only fetched when something reads it,
// and then only for the rows that are left, so filters and joins never copy what they pass along.
import { type Pointer, type Shape, VALUE_BYTES, type Vector } from "../columns/vector.ts";
import { assert } from "../errors/errors.ts";
import { kernels } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";
import type { ColumnId } from "../plan/expression.ts";

export type Field = Shape & Readonly<{ id: ColumnId }>;
export type Fields = ReadonlyMap<ColumnId, Field>;

/** Fetches a column: all of its rows into the batch's scratch, or those selected into the selection's. */
export type ColumnReader = (field: Field, selection: Selection | undefined) => Vector;

/** A list of u32 row numbers, in any order and with any repeats. */
export class Selection {
  private derived: Map<Selection | Batch, Selection | Batch> | undefined;

  constructor(
    readonly rows: Pointer,
    readonly count: number,
    readonly scratch: Scratch,
  ) {}

  static range(first: number, count: number, scratch: Scratch): Selection {
    const rows = scratch.allocate(4 * count);
    kernels.rows.sequence(first, 1, count, rows);
    return new Selection(rows, count, scratch);
  }

  /** The rows whose mask byte is set. */
  static where(mask: Pointer, rowCount: number, scratch: Scratch): Selection {
    const rows = scratch.allocate(4 * rowCount);
    return new Selection(rows, kernels.filter.listSet(mask, rowCount, 0, rows), scratch);
  }

  /** The selected items of a list whose items have `width` bytes. */
  pick(list: Pointer, width: number): Pointer {
    const picked = this.scratch.allocate(width * this.count);
    kernels.rows.gatherRows(width, list, this.rows, this.count, picked);
    return picked;
  }

  gather({ values, validity }: Vector, { kind }: Shape): Vector {
    return { values: this.pick(values, VALUE_BYTES[kind]), validity: validity && this.pick(validity, 1) };
  }

  /** The same rows, numbered as in the batch that `outer` selects from. */
  through(outer: Selection): Selection {
    return this.once(outer, () => new Selection(this.pick(outer.rows, 4), this.count, this.scratch));
  }

  /** Many columns are read by one selection, and they share what derives from it. */
  once<T extends Selection | Batch>(source: T, derive: () => T): T {
    this.derived ??= new Map();
    return this.derived.getOrInsertComputed(source, derive) as T;
  }
}

export class Batch {
  /** Columns by id, and the results of formulas by the formula. */
  readonly vectors = new Map<ColumnId | object, Vector>();
  declare readonly awaited?: Promise<unknown>;

  /** The batch, and all that is read from it, lasts until `scratch` is reset. */
  constructor(
    readonly rowCount: number,
    readonly scratch: Scratch,
    private readonly read: ColumnReader,
  ) {}

  static of(rowCount: number, scratch: Scratch, vectors: Iterable<readonly [ColumnId, Vector]>): Batch {
    const batch = new Batch(rowCount, scratch, (field) => assert(false, `a vector for column ${field.id}`) as never);
    for (const [id, vector] of vectors) batch.vectors.set(id, vector);
    return batch;
  }

  /** No rows, but something to wait for before asking for more. */
  static waitingFor(awaited: Promise<unknown>, scratch: Scratch): Batch {
    return Object.assign(Batch.of(0, scratch, []), { awaited });
  }

  column(field: Field, selection?: Selection): Vector {
    const known = this.vectors.get(field.id);
    if (selection) return known ? selection.gather(known, field) : this.read(field, selection);
    if (known) return known;
    const vector = this.read(field, undefined);
    this.vectors.set(field.id, vector);
    return vector;
  }

  select(selection: Selection): Batch {
    return selection.once<Batch>(this, () => {
      const read: ColumnReader = (field, inner) => this.column(field, inner ? inner.through(selection) : selection);
      return new Batch(selection.count, selection.scratch, read);
    });
  }

  /** For a selection that is in order and has no repeats, as a filter's is. */
  keep(selection: Selection): Batch {
    return selection.count === this.rowCount ? this : this.select(selection);
  }

  slice(first: number, count: number, scratch: Scratch): Batch {
    return count === this.rowCount ? this : this.select(Selection.range(first, count, scratch));
  }

  /** This batch with more columns, which `extra` reads for the ids that `isExtra` accepts. */
  extend(isExtra: (id: ColumnId) => boolean, extra: ColumnReader, scratch = this.scratch): Batch {
    const read: ColumnReader = (field, selection) =>
      isExtra(field.id) ? extra(field, selection) : this.column(field, selection);
    return new Batch(this.rowCount, scratch, read);
  }

  /** This batch with more columns that are already computed. */
  with(vectors: Iterable<readonly [ColumnId, Vector]>, scratch = this.scratch): Batch {
    const batch = new Batch(this.rowCount, scratch, (field, selection) => this.column(field, selection));
    for (const [id, vector] of vectors) batch.vectors.set(id, vector);
    return batch;
  }
}

export function fieldOf(fields: Fields, id: ColumnId): Field {
  const field = fields.get(id);
  assert(field, `column ${id} to come from below`);
  return field;
}

export function fieldsFrom(list: Iterable<Field>): Fields {
  return new Map(Array.from(list, (field) => [field.id, field]));
}
