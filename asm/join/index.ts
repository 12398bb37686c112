// Join tables. A table finds the first of a chain of build rows, and each row starts with the address of the next.
export * from "./chains";
export { appendDigit, findDense, linkDense, rankBits, setBits } from "./dense";
export * from "./hashed";
export * from "./placed";
