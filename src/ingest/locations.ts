// The files that a user's word stands for: a file, a folder, a pattern, an S3 address, or `-` for standard input.
import { createReadStream, createWriteStream, globSync, readdirSync, statSync } from "node:fs";
import { basename, join, matchesGlob, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { SoleraError } from "../errors/errors.ts";
import { tableNameOf } from "./names.ts";
import type { SourceFile } from "./source.ts";

/** Files that belong in one table, each of which can be read more than once. */
export type Location = Readonly<{ table: string; files: readonly Required<Pick<SourceFile, "path" | "name">>[] }>;

const WILDCARD = /[*?[{]/;

/** What is not a plain local file is copied to a path from `temporaryPath`. */
export async function locate(given: string, temporaryPath: () => string, signal: AbortSignal): Promise<Location> {
  if (given.startsWith("s3://")) return locateObjects(given, temporaryPath, signal);
  const entry = given === "-" ? undefined : statSync(given, { throwIfNoEntry: false });
  if (entry?.isFile()) return { table: tableNameOf(given), files: [{ path: given, name: given }] };
  if (entry?.isDirectory()) {
    const inside = readdirSync(given, { recursive: true, encoding: "utf8" }).filter(isData);
    return localFiles(
      given,
      tableNameOf(resolve(given)),
      inside.map((path) => join(given, path)),
    );
  }
  if (entry || given === "-") {
    const path = temporaryPath();
    await pipeline(entry ? createReadStream(given) : process.stdin, createWriteStream(path), { signal });
    return { table: entry ? tableNameOf(given) : "stdin", files: [{ path, name: entry ? given : "standard input" }] };
  }
  if (!WILDCARD.test(given)) throw new SoleraError("notFound", `There is no file ${given}.`);
  const matches = globSync(given).filter((path) => isData(basename(path)));
  return localFiles(given, tableOfPattern(given), matches);
}

function localFiles(given: string, table: string, paths: readonly string[]): Location {
  const files = inOrder(
    given,
    paths.filter((path) => statSync(path).isFile()),
  );
  return { table, files: files.map((path) => ({ path, name: path })) };
}

async function locateObjects(given: string, temporaryPath: () => string, signal: AbortSignal): Promise<Location> {
  const { S3Files } = await import("./s3.ts");
  using s3 = new S3Files(process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL ?? "", signal);
  const [start] = given.split(WILDCARD);
  const folder = `${given.replace(/\/+$/, "")}/`;
  const isWanted = (address: string) =>
    start === given
      ? address === given || (address.startsWith(folder) && isData(address.slice(folder.length)))
      : matchesGlob(address, given) && isData(basename(address));
  // A name with an extension is taken for a file, which needs no right to list its bucket.
  const isFile = start === given && /^s3:\/\/.+\/[^/]+\.[a-z]+$/i.test(given);
  const listed = isFile ? [given] : await s3.list(start);
  const addresses = inOrder(
    given,
    listed.filter((address) => !address.endsWith("/") && isWanted(address)),
  );
  const files = addresses.map((name) => ({ name, path: temporaryPath() }));
  for (const { name, path } of files) await s3.download(name, path);
  return { table: start === given ? tableNameOf(given) : tableOfPattern(given), files };
}

/** Hidden files, and markers such as Spark's `_SUCCESS`, are not. */
function isData(relativePath: string): boolean {
  return !relativePath.split(sep).some((part) => /^[._]/.test(part));
}

/** `logs/*.csv` is `logs`, and `logs/web-*.csv` is `web`. */
function tableOfPattern(pattern: string): string {
  return tableNameOf(resolve(pattern.split(WILDCARD)[0] || "."));
}

function inOrder(given: string, paths: readonly string[]): string[] {
  if (paths.length === 0) throw new SoleraError("notFound", `There are no files in ${given}.`);
  return paths.toSorted(new Intl.Collator("en", { numeric: true }).compare);
}
