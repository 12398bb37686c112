// What the checked build of the kernels and the allocator agree on. It is for tests: see docs/testing.md.

/** Worker threads inherit the environment, so every thread of a process makes the same choice. */
export const IS_CHECKED = process.env.SOLERA_CHECKED_KERNELS === "1";

/** The shadow map has a byte for each 16 bytes of an arena, and takes the arena's last sixteenth. */
export const GRANULE_BITS = 4;
export const SHADOW_START = 2 ** 32 - 2 ** (32 - GRANULE_BITS);

/** What the shadow map allows. Each allows those before it too. */
export const Access = { none: 0, read: 1, write: 2 } as const;

/** A checked kernel calls this in place of an access that is not allowed. The error names its callers. */
export function refuseAccess(address: number, byteLength: number, access: number): never {
  const verb = access === Access.write ? "wrote" : "read";
  const place = `0x${(address >>> 0).toString(16)}`;
  const callers = new Error().stack
    ?.match(/^.*\.ts:.*$/gm)
    ?.slice(1, 4)
    .join("\n");
  throw new Error(`A kernel ${verb} ${byteLength >>> 0} bytes at ${place}, outside the live allocations.\n${callers}`);
}
