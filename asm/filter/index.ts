// Predicates, which give a byte of 0 or 1 for each row, and what is done with such masks.
export * from "./compare";
export * from "./masks";
export * from "./sets";
