// Reading a broker's reply piece by piece.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { ReplyReader } from "../../src/pinot/reply-reader.ts";

function readAll(text, pieceLength) {
  const reader = new ReplyReader();
  const rows = [];
  for (let start = 0; start < text.length; start += pieceLength) {
    rows.push(...reader.read(text.slice(start, start + pieceLength)));
  }
  return { columns: reader.columns(), rows, failure: reader.finish() };
}

test("gives the cells that were written, wherever the reply is cut", async () => {
  const awkwardText = fc.string({ unit: fc.constantFrom('"', "\\", "[", "]", "{", "}", ",", '"rows":', "a", "😀") });
  const cell = fc.oneof(awkwardText, fc.jsonValue({ maxDepth: 3 }));
  const property = fc.property(
    fc.tuple(awkwardText, awkwardText),
    fc.array(fc.tuple(cell, cell)),
    fc.option(awkwardText, { nil: undefined }),
    fc.integer({ min: 1, max: 40 }),
    (columnNames, rows, failure, pieceLength) => {
      const text = JSON.stringify({
        resultTable: { dataSchema: { columnNames, columnDataTypes: ["INT", "STRING"] }, rows },
        exceptions: failure === undefined ? [] : [{ message: failure }],
        stageStats: { children: [{ children: [] }] },
      });
      expect(readAll(text, pieceLength)).toEqual({
        columns: [
          { name: columnNames[0], type: "INT" },
          { name: columnNames[1], type: "STRING" },
        ],
        rows: rows.map((row) => row.map((value) => JSON.stringify(value))),
        failure,
      });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

const HEAD = '{"resultTable":{"dataSchema":{"columnNames":["a"],"columnDataTypes":["LONG"]},"rows":[';

test("keeps every digit", () => {
  const { rows } = readAll(`${HEAD}[9223372036854775807],[1.0E7]]},"exceptions":[]}`, 7);
  expect(rows).toEqual([["9223372036854775807"], ["1.0E7"]]);
});

test.each([`${HEAD}[1],[2`, `${HEAD}[1]`, "<html></html>", "{}", ""])("refuses %p", (text) => {
  expect(() => readAll(text, 5)).toThrow("not a broker's");
});
