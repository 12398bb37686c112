// Kernels on epoch milliseconds.
export { addMonths, dayOfMonth, dayOfYear, floorToMonths, month, monthsBetween, year } from "./months";
export { readLayout } from "./read";
export { floorQuotient, positionInCycle } from "./spans";
export { writeTimes } from "./write";
export { shift } from "./zones";
