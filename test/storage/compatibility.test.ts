// A data folder that this version of the formats wrote must go on opening. Never write one of them again: when a
// format changes, raise its version and add a folder.
import { expect, test } from "bun:test";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CATALOG_FORMAT } from "../../src/catalog/store.ts";
import { FORMAT_VERSION } from "../../src/storage/format.ts";
import { startTestNode, temporaryFolder } from "../support/client.ts";

test("a checked-in data folder gives its rows, by scan and by index, and takes more", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const folder = cleanUp.adopt(temporaryFolder(), (path) => rmSync(path, { recursive: true }));
  const name = `catalog-${CATALOG_FORMAT}-segments-${FORMAT_VERSION}`;
  cpSync(join(import.meta.dirname, "data-folders", name), folder, { recursive: true });
  const node = cleanUp.adopt(await startTestNode(folder), ({ close }) => close());

  const columns = 'id, CAST(big AS STRING), price, ratio, amount, wide, flag, "at", tag, token, doc, raw, list';
  const numbers = [7, "9007199254740993", 1.25, 1 / 3, "0.05", "12345678901234567890.5"];
  const row = [...numbers, true, "2026-03-14 10:30:00.25", "é", "seven", "[1]", "ff00", [1, 2]];
  for (const condition of ["id = 7", "price < 2", "token = 'seven'", "big = 9007199254740993"]) {
    expect(await node.rows(`SELECT ${columns} FROM kept WHERE ${condition}`)).toEqual([row]);
  }
  expect(await node.rows("SELECT id, tag FROM kept WHERE token = 'zz' AND flag = false")).toEqual([
    [36 * 36 - 1, null],
  ]);
  expect((await node.upload("kept", "id\n1\n", {}, { "Idempotency-Key": "first" })).status).toBe(409);
  expect((await node.upload("kept", "id\n4200\n")).status).toBe(200);
  expect(await node.rows("SELECT count(*), sum(id), count(price) FROM kept")).toEqual([[4201, (4200 * 4201) / 2, 2]]);
});
