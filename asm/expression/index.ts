// Arithmetic, conversions, and the dictionaries that let strings be treated as integers.
export * from "./arithmetic";
export * from "./convert";
export * from "./dictionary";
export * from "./tables";
