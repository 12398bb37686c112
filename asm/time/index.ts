// Kernels on epoch milliseconds.
export { addMonths, dayOfMonth, dayOfYear, month, monthNumber, monthsBetween, startOfMonth, year } from "./months";
export { readLayout } from "./read";
export { floorQuotient, positionInCycle, timeInUnit } from "./spans";
export { writeTimes } from "./write";
export { shift } from "./zones";
