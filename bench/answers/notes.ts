// Reads a query with the `-- key: value` comments above it, which benchmarks and SQL tests both use.

export type NotedQuery = Readonly<{
  sql: string;
  notes: ReadonlyMap<string, string>;
  /** The other comments. */
  remarks: readonly string[];
}>;

/** A note that is given twice continues on the next line. A key with no value is a flag. */
export function readNotedQuery(text: string, keys: readonly string[]): NotedQuery {
  const lines = text.trim().split("\n");
  const sqlStart = lines.findIndex((line) => line.trim() !== "" && !line.startsWith("--"));
  const notes = new Map<string, string>();
  const remarks: string[] = [];
  for (const line of lines.slice(0, sqlStart < 0 ? undefined : sqlStart)) {
    const comment = line.slice(2).trim();
    const [key] = comment.split(":");
    if (!keys.includes(key)) remarks.push(comment);
    else notes.set(key, `${notes.get(key) ?? ""} ${comment.slice(key.length + 1).trim()}`.trim());
  }
  return { sql: sqlStart < 0 ? "" : lines.slice(sqlStart).join("\n"), notes, remarks };
}
