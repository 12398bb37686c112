// A Parquet column of lists of plain values. Its elements load as a flat column does, and are then cut into arrays.
import type { SchemaTree } from "hyparquet";
import { getMaxDefinitionLevel } from "hyparquet/src/schema.js";
import { BytesBuffer } from "../../storage/buffers/bytes.ts";
import { appendArray, type ElementBuffer, holdsElements } from "../../storage/buffers/elements.ts";
import { bufferFor } from "../../storage/writer.ts";
import { fieldValue } from "../batch.ts";
import type { Destination } from "./format.ts";
import type { PagedColumn } from "./parquet-pages.ts";

/** The nodes from a column to its leaf, if it is a list in the format's standard form of three levels. */
export function plainListPath(column: SchemaTree): SchemaTree[] | undefined {
  const [repeated] = column.children;
  const [leaf] = repeated?.children ?? [];
  const isList = column.element.converted_type === "LIST" && column.element.repetition_type !== "REPEATED";
  if (!isList || repeated.element.repetition_type !== "REPEATED" || repeated.children.length !== 1) return undefined;
  return leaf.children.length === 0 && leaf.element.repetition_type !== "REPEATED"
    ? [column, repeated, leaf]
    : undefined;
}

/** A NULL or empty list takes one slot of `slots`, and any other one for each element. */
export class ListColumn {
  /** The first slot of each row, and then the end. */
  private readonly firstSlots: Uint32Array;
  /** For each row, the definition level of its first slot. */
  private readonly levels: Uint8Array;
  private readonly emptyLevel: number;

  constructor(
    private readonly slots: PagedColumn,
    rowCount: number,
    schemaPath: SchemaTree[],
  ) {
    this.firstSlots = new Uint32Array(rowCount + 1);
    this.levels = new Uint8Array(rowCount);
    this.emptyLevel = getMaxDefinitionLevel(schemaPath.slice(0, 2));
    let row = 0;
    for (const { firstRow: firstSlot, repetitionLevels, definitionLevels } of slots.pages) {
      for (let index = 0; index < repetitionLevels.length; index++) {
        if (repetitionLevels[index] !== 0) continue;
        this.firstSlots[row] = firstSlot + index;
        this.levels[row++] = definitionLevels[index];
      }
      this.firstSlots[rowCount] = firstSlot + repetitionLevels.length;
    }
    if (row !== rowCount) throw new Error("a column does not have the rows of its row group");
  }

  /** In hyparquet's form. */
  valueAt(row: number): unknown {
    if (this.levels[row] <= this.emptyLevel) return this.levels[row] < this.emptyLevel ? null : [];
    const first = this.firstSlots[row];
    return Array.from({ length: this.firstSlots[row + 1] - first }, (_, index) => this.slots.valueAt(first + index));
  }

  /** The rows from `start` to before `end`. False if they must take the general way. */
  append(start: number, end: number, destination: Destination): boolean {
    const { firstSlots, levels, emptyLevel } = this;
    const { buffer } = destination;
    const elements = this.elementsOf(firstSlots[start], firstSlots[end], destination);
    if (!elements || !(buffer instanceof BytesBuffer)) return false;
    for (let row = start; row < end; row++) {
      const first = firstSlots[row] - firstSlots[start];
      const count = levels[row] === emptyLevel ? 0 : firstSlots[row + 1] - firstSlots[row];
      if (levels[row] < emptyLevel) buffer.appendNull();
      else appendArray(buffer, elements, first, count);
    }
    return true;
  }

  private elementsOf(firstSlot: number, endSlot: number, { field, spelling }: Destination): ElementBuffer | undefined {
    if (field.type.name !== "ARRAY" || field.lengthLimit) return undefined;
    const { element } = field.type;
    const buffer = bufferFor(element);
    if (!holdsElements(buffer, element)) return undefined;
    const elementField = elementFields.getOrInsertComputed(field, () => ({ ...field, type: element }));
    const general = (raw: unknown) => fieldValue(raw, elementField, spelling);
    this.slots.append(firstSlot, endSlot, { field: elementField, buffer, spelling, general });
    return buffer;
  }
}

/** A dictionary is converted once for each field, so the same one must come each time. */
const elementFields = new WeakMap<Destination["field"], Destination["field"]>();
