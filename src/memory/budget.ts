// A query's allowance of arena memory, on one thread.

import type { Pointer } from "../columns/vector.ts";
import { SoleraError } from "../errors/errors.ts";
import { nodeMemory } from "./node-memory.ts";
import { type Owner, PAGE_BYTES, type PageTable } from "./pages.ts";

/** All that this thread has ever been given, from which meters take differences. */
export let bytesAllocated = 0;

export class Budget {
  /** `purpose` names the operator that the memory is for, in the error. */
  constructor(
    readonly pages: PageTable,
    readonly owner: Owner,
    private readonly bytesMax: number,
    private readonly purpose = "query",
  ) {}

  /** The same allowance, spent on another operator. */
  for(purpose: string): Budget {
    return new Budget(this.pages, this.owner, this.bytesMax, purpose);
  }

  /** Whole pages, not zeroed. They last until they are freed or the owner is closed. */
  allocate(byteLength: number): Pointer {
    if (this.pages.bytesHeldBy(this.owner) + byteLength > this.bytesMax) {
      throw new SoleraError(
        "resourceLimit",
        `The ${this.purpose} took the query past its memory budget of ${this.bytesMax} bytes. ` +
          "Filter its input, or raise maxQueryMemoryBytes and the node's solera.node.max.memory.bytes.",
      );
    }
    const hasRoom = nodeMemory?.makeRoom(this.pages, this.owner, byteLength) ?? true;
    const page = hasRoom ? this.pages.take(this.owner, pagesFor(byteLength)) : undefined;
    if (page === undefined) {
      throw new SoleraError(
        "resourceLimit",
        `The ${this.purpose} needs more memory than the node has free. ` +
          "Filter its input, run fewer queries at once, or past 3.5 GiB spread it over arenas with stageParallelism.",
      );
    }
    bytesAllocated += byteLength;
    return page * PAGE_BYTES;
  }

  free(pointer: Pointer, byteLength: number): void {
    this.pages.give(this.owner, pointer / PAGE_BYTES, pagesFor(byteLength));
  }
}

export function openBudget(pages: PageTable, bytesMax: number): Budget {
  const owner = pages.openOwner();
  if (owner === undefined) throw new SoleraError("resourceLimit", "The node is running too many queries at once.");
  nodeMemory?.forget(pages, owner);
  return new Budget(pages, owner, bytesMax);
}

function pagesFor(byteLength: number): number {
  return Math.max(1, Math.ceil(byteLength / PAGE_BYTES));
}
