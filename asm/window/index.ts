// Window functions over rows that are already in order, and that are known by their positions in that order.
export * from "./distinct";
export * from "./extremes";
export * from "./frames";
export * from "./pairs";
export * from "./ranks";
export { countBefore, numberRuns } from "./runs";
export * from "./tallies";
export * from "./totals";
