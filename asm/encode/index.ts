// Kernels that render result rows as JSON.
export { encodeRows, measureColumn } from "./rows";
