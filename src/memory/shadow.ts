// Tells the checked kernels which bytes are allocated, and fills the others with poison.
import type { Pointer } from "../columns/vector.ts";
import { Access, GRANULE_BITS, IS_CHECKED, SHADOW_START } from "../kernels/checked.ts";
import { STATIC_BYTES } from "../kernels/families.ts";

/** The gap before each allocation. */
export const GUARD_BYTES = IS_CHECKED ? 64 : 0;
/** A short string is loaded together with the bytes before it. */
const READABLE_BYTES_BEFORE = 16;

/** As a count, a row number or a pointer, either is far out of bounds. As validity, neither is 0 or 1. */
const Poison = { fresh: 0xa5, freed: 0xdb } as const;

export class Shadow {
  constructor(private readonly bytes: Uint8Array) {
    this.allow(0, STATIC_BYTES, Access.read);
  }

  open(pointer: Pointer, byteLength: number): void {
    this.bytes.fill(Poison.fresh, pointer, pointer + byteLength);
    this.allow(pointer - READABLE_BYTES_BEFORE, pointer, Access.read);
    this.allow(pointer, pointer + byteLength, Access.write);
  }

  close(pointer: Pointer, byteLength: number): void {
    this.allow(pointer, pointer + byteLength, Access.none);
    this.bytes.fill(Poison.freed, pointer, pointer + byteLength);
  }

  private allow(start: Pointer, end: Pointer, access: number): void {
    const endGranule = Math.ceil(end / 2 ** GRANULE_BITS);
    this.bytes.fill(access, SHADOW_START + (start >>> GRANULE_BITS), SHADOW_START + endGranule);
  }
}
