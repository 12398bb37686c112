// The folders of src/ form layers, so they cannot import in a circle.
import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";

const SOURCE = join(import.meta.dirname, "../../src");

/** A folder may import only from those before it. Imports of types count too. */
const LAYERS = [
  ...["errors", "platform", "settings", "log", "rpc", "kernels", "columns", "results", "client", "memory"],
  ...["storage", "catalog", "access", "plan", "sql", "functions", "expressions"],
  ...[
    "bind",
    "optimize",
    "distribute",
    "mailbox",
    "operators",
    "admission",
    "schedule",
    "network",
    "ingest",
    "streams",
  ],
  ...["pinot", "metrics", "membership", "server", "broker", "api", "controller", "node", "library", "cli", "console"],
];

const files = readdirSync(SOURCE, { recursive: true }).filter((name) => /\.tsx?$/.test(name));
const folderOf = (file) => file.split(sep)[0];
const textOf = (file) => readFileSync(join(SOURCE, file), "utf8");

function importsOf(file) {
  const paths = textOf(file).matchAll(/(?:from |import |import\()"(\.[^"]*\.tsx?)"/g);
  return [...paths].map(([, path]) => relative(SOURCE, resolve(SOURCE, dirname(file), path)));
}

test("every folder has a place in the order", () => {
  expect([...new Set(files.map(folderOf))].sort()).toEqual(LAYERS.toSorted());
});

test("no file imports from a later folder, or from outside src", () => {
  const upward = files.flatMap((file) => {
    const allowed = LAYERS.slice(0, LAYERS.indexOf(folderOf(file)) + 1);
    const barred = importsOf(file).filter((imported) => !allowed.includes(folderOf(imported)));
    return barred.map((imported) => `${file} imports ${imported}`);
  });
  expect(upward).toEqual([]);
});

test("only src/platform uses Bun's own APIs", () => {
  const usesBun = (file) => /\bBun\.\w|from "bun[":]/.test(textOf(file));
  expect(files.filter((file) => folderOf(file) !== "platform" && usesBun(file))).toEqual([]);
});
