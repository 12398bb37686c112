// Reads the blocks of a segment, whose layout is in `src/storage/format.ts`.
export { columnBytes, openColumn } from "./column";
export { decodeValidity, decodeViews } from "./decode";
export { unorderDoubles } from "./doubles";
export { countMissing } from "./range";
export { readRows, runLength } from "./read";
export { selectAmong, selectBlocks } from "./select";
export { localSet } from "./sets";
export { describeHashes, describeRange, describeSet, testBytes } from "./test";
