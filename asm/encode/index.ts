// Kernels that render result rows as JSON, and single values as text.
export * from "./casts";
export { encodeRows, measureColumn } from "./rows";
