// Remembers, for all of a node's threads, which regions of segment files have passed their checks.
import { hash } from "node:crypto";
import { statSync } from "node:fs";

const SLOT_BITS = 17;

/** Each region has one slot, and takes it over from any other. A slot is written whole, so it needs no lock. */
export type VerifiedRegions = Float64Array;

let regions: VerifiedRegions | undefined;

export function createVerifiedRegions(): VerifiedRegions {
  return new Float64Array(new SharedArrayBuffer(8 * 2 ** SLOT_BITS));
}

export function shareVerifiedRegions(shared: VerifiedRegions | undefined): void {
  regions = shared;
}

/** A region's key is this plus its offset. A file that is changed or put back gets another. */
export function keyOfFile(path: string): number {
  const { ino, mtimeMs, size } = statSync(path);
  return 16 * hash("sha1", `${path} ${ino} ${mtimeMs} ${size}`, "buffer").readUIntLE(0, 6);
}

export function isVerified(key: number): boolean {
  return regions?.[slotOf(key)] === key;
}

export function markVerified(key: number): void {
  if (regions) regions[slotOf(key)] = key;
}

function slotOf(key: number): number {
  return Math.imul(key % 2 ** 32, 0x9e3779b1) >>> (32 - SLOT_BITS);
}
