// Kernels of the numeric functions.
export * from "./elementary";
export * from "./extremes";
export * from "./integers";
export * from "./random";
export * from "./rounding";
export * from "./wide-decimals";
