// The committed TypeScript is what `proto/` generates.
import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const ROOT = join(import.meta.dirname, "../..");

function generatedUnder(root) {
  const folder = join(root, "src/rpc/generated");
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ts"));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

test("src/rpc/generated is current: `bun run proto` writes it", () => {
  const output = mkdtempSync(join(tmpdir(), "solera-proto-"));
  const env = { ...process.env, PATH: [join(ROOT, "node_modules/.bin"), process.env.PATH].join(delimiter) };
  try {
    execFileSync("buf", ["generate", "--template", "proto/buf.gen.yaml", "--output", output], { cwd: ROOT, env });
    expect(generatedUnder(ROOT)).toEqual(generatedUnder(output));
  } finally {
    rmSync(output, { recursive: true });
  }
}, 30_000);
