// Ordering stored rows: packing their keys, sorting lists of them, cutting them into ranges, keeping the first few.
export * from "./keys";
export * from "./leading";
export * from "./pieces";
export * from "./radix";
export { markChanges, rowsDiffer } from "./steps";
