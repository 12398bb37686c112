// The manual's links and paths lead somewhere, and the README lists every page.
import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ROOT = join(import.meta.dirname, "../..");
const pages = readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** As GitHub makes them of headings. */
function anchorsOf(path) {
  const anchorOf = ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  return [...read(path).matchAll(/^#+ (.*)/gm)].map(anchorOf);
}

test.each(["README.md", ...pages])("the links of %s lead somewhere", (page) => {
  const prose = read(page).replace(/```.*?```|`[^`\n]*`/gs, "");
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, target, anchor]) => {
    const path = target ? join(dirname(page), target) : page;
    return !existsSync(join(ROOT, path)) || (anchor && !anchorsOf(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(["README.md", ...pages])("the source files that %s names exist", (page) => {
  const paths = [...read(page).matchAll(/`((?:src|asm|test|bench)\/[\w./-]+)`/g)].map(([, path]) => path);
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test("the README lists every page", () => {
  expect(pages.filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
});
