// Ordering stored rows: packing their keys, sorting lists of them, cutting them into ranges, and merging them.
export * from "./firsts";
export * from "./keys";
export * from "./leading";
export * from "./merge";
export * from "./pieces";
export * from "./radix";
export { markChanges, rowsDiffer } from "./steps";
