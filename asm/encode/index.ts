// Kernels that render result rows as JSON, CSV or Arrow, and single values as text.
export * from "./arrow";
export * from "./casts";
export { encodeCsv } from "./csv";
export { encodeRows, measureColumn } from "./rows";
