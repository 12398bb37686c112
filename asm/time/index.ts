// Kernels on epoch milliseconds.
export { addMonths, dayOfMonth, dayOfYear, floorToMonths, month, monthsBetween, year } from "./months";
export { floorQuotient, positionInCycle } from "./spans";
export { shift } from "./zones";
