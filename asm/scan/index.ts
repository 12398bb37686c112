// Reads the blocks of a segment, whose layout is in `src/storage/format.ts`.
export * from "./decode";
export * from "./range";
export * from "./sets";
