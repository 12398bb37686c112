import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { convert } from "../../src/catalog/values/convert.ts";
import { JSON_TEXT } from "../../src/columns/types.ts";
import { CompactJson } from "../../src/ingest/compact-json.ts";
import { BytesBuffer } from "../../src/storage/buffers/bytes.ts";
import { viewOf } from "../../src/storage/buffers/distinct-values.ts";

function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

test("it takes just what JSON.parse takes, and stores what the general way stores", async () => {
  const edit = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom("", ...'{}[]",:\\-+.eE01u \n\t\0é'));
  const cases = fc.tuple(fc.jsonValue({ maxDepth: 3 }), fc.nat(1), fc.array(edit, { maxLength: 2 }));
  const reader = new CompactJson();
  for (const [value, indent, edits] of await fc.sample(cases, { seed: 5, numRuns: 5000 })) {
    const text = edits.reduce(
      (whole, [at, cut, added]) => whole.slice(0, at % whole.length) + added + whole.slice((at % whole.length) + cut),
      JSON.stringify(value, null, indent),
    );
    const buffer = new BytesBuffer(JSON_TEXT);
    const bytes = Buffer.from(`${text}1]`);
    const stored = reader.append(viewOf(bytes), 0, bytes.length - 2, buffer) ? buffer.valueAt(0) : undefined;
    expect([text, stored]).toEqual([text, isJson(text) ? convert(text, JSON_TEXT, {}) : undefined]);
  }
});
