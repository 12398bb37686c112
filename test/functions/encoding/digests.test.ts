// The digest kernels agree with the runtime's.
import { test } from "bun:test";
import { hash } from "node:crypto";
import * as fc from "fast-check";
import { BYTES, STRING } from "../../../src/columns/types.ts";
import { expectLike, textOf } from "../scalar/property.ts";

test.each(["md5", "sha256"])("%s, of values that end anywhere in a block", async (name) => {
  const reference = (value) => hash(name, value);
  await expectLike(`${name}(b)`, { b: [BYTES, fc.uint8Array({ maxLength: 200, size: "max" })] }, reference, 1501);
  await expectLike(`${name}(s)`, { s: [STRING, textOf("aé😀", 30)] }, reference, 102);
});
