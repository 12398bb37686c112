// Names of tables and columns, from those of files and their headers.
import { basename } from "node:path";
import { tableNameFor } from "../catalog/file-names.ts";

export function tableNameOf(path: string): string {
  return tableNameFor(basename(path));
}

/** Spaces become underscores, unless two columns would then have one name. */
export function columnNamesOf(fileNames: readonly string[]): string[] {
  const counts = Map.groupBy(fileNames, withoutSpaces);
  return fileNames.map((name) => {
    const tidy = withoutSpaces(name);
    return counts.get(tidy)?.length === 1 || name === "" ? tidy : name;
  });
}

/**
 * For each of `wanted`, the file's names that stand for it, best first. Letter case, spaces, `_` and `-` do not
 * matter, but a name that one column matches closely is never given to another.
 */
export function matchNames(wanted: readonly string[], fileNames: readonly string[]): string[][] {
  const wantedSet = new Set(wanted);
  const ownerOf = (name: string) => [name, withoutSpaces(name)].find((candidate) => wantedSet.has(candidate));
  const owned = Map.groupBy(fileNames, ownerOf);
  const loose = Map.groupBy(owned.get(undefined) ?? [], loosely);
  return wanted.map((name) => {
    const own = (owned.get(name) ?? []).toSorted((left, right) => Number(right === name) - Number(left === name));
    return [...own, ...(loose.get(loosely(name)) ?? [])];
  });
}

/** Whether SQL text may read the file's column of this name. */
export function mentions(sql: string, fileName: string): boolean {
  return loosely(sql).includes(loosely(fileName));
}

function withoutSpaces(name: string): string {
  return name.trim().replace(/\s+/g, "_") || "_";
}

function loosely(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]/g, "");
}
