// Finding each row's group, and the states of the basic aggregates.
export * from "./direct";
export * from "./extremes";
export * from "./hashed";
export * from "./runs";
export * from "./sums";
