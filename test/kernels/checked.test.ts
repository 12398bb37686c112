// The checked build catches the mistakes that it is there for. It needs a process of its own.
import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { join } from "node:path";

test("planted mistakes are caught, and nothing else is", () => {
  const env = { ...process.env, SOLERA_CHECKED_KERNELS: "1" };
  const script = join(import.meta.dirname, "planted-mistakes.ts");
  const { stdout, stderr } = spawnSync(process.execPath, [script], { env, encoding: "utf8" });
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toEqual({
    "filling an allocation and its slack": "allowed",
    "writing past the slack": "wrote",
    "writing before the start": "wrote",
    "reading far before the start": "read",
    "reading after a reset": "read",
    "reading after the query has ended": "read",
    "following a pointer that was never written": "read",
    "writing to a null pointer": "wrote",
  });
});
