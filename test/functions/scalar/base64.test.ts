// The base64 kernel against the runtime's encoder.
import { test } from "bun:test";
import * as fc from "fast-check";
import { BYTES } from "../../../src/columns/types.ts";
import { expectLike } from "./property.ts";

test("bytes of any length are encoded and padded", () =>
  expectLike("toBase64(b)", { b: [BYTES, fc.uint8Array({ maxLength: 40, size: "max" })] }, (bytes) =>
    bytes.toBase64(),
  ));
