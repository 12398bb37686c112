// What `import "solera"` loads.
import { importEntry } from "../platform/installed.js";

export const { open, decimal, SoleraError } = await importEntry("library/library");
