// The table that a file is loaded into, unless the user names another. The console runs this too.

/** The file's name without its extensions, made fit for SQL. */
export function tableNameFor(fileName: string): string {
  const stem = fileName.replace(/^\.+/, "").split(".")[0];
  return stem.replace(/[^\p{L}\p{M}\p{N}_]+/gu, "_").replace(/^_+|_+$/g, "") || "data";
}
