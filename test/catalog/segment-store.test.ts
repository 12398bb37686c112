// A folder of segment files, when a copy fails.
import { afterAll, expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { checked, FolderStore } from "../../src/catalog/segment-store.ts";
import { temporaryFolder } from "../support/client.ts";

const folder = temporaryFolder();
const store = new FolderStore(folder);
afterAll(() => rmSync(folder, { recursive: true }));

test("a file that is gone is an error for the caller, and leaves no part of a copy", async () => {
  await expect(store.put("copy", join(folder, "gone"))).rejects.toThrow("ENOENT");
  expect(readdirSync(folder)).toEqual([]);
});

test("a copy that cannot be begun leaves no file open", async () => {
  const openCount = () => readdirSync("/dev/fd").length;
  const before = openCount();
  for (let count = 0; count < 50; count++) await expect(store.put("no/copy", import.meta.path)).rejects.toThrow();
  expect(openCount()).toBeLessThan(before + 25);
});

// The limit on a file's size stands in for a full disk. It is set in another process, since it cannot be lifted.
test.each([
  [0, [300]],
  [0, [70_000]],
  [1, [1500]],
  [64, [2 ** 15, 300]],
])("a disk that is full after %d blocks fails a copy in chunks of %j bytes", async (blockCount, byteLengths) => {
  const script = `
    const { writeWhole } = await import(process.argv[1]);
    async function* chunks() {
      for (const length of [${byteLengths}]) {
        yield Buffer.alloc(length);
        // A stream's end comes later than its bytes, which lets a buffering writer fail unheard.
        await Bun.sleep(5);
      }
    }
    await writeWhole(process.argv[2], chunks()).catch(({ code }) => console.log(code));`;
  const source = join(import.meta.dirname, "../../src/catalog/segment-store.ts");
  const command = [process.execPath, "-e", script, source, join(folder, "copy")];
  const child = Bun.spawn(["sh", "-c", `ulimit -f ${blockCount} && exec "$@"`, "sh", ...command]);
  expect(await child.stdout.text()).toContain("EFBIG");
  expect(readdirSync(folder)).toEqual([]);
});

test("a file that is not the one that was placed is refused by its name", async () => {
  // The check value of CRC-32.
  const placement = { byteLength: 9, checksum: 0xcbf43926 };
  const read = (...texts) =>
    Array.fromAsync(
      checked(
        texts.map((text) => Buffer.from(text)),
        "a.segment",
        placement,
      ),
    );
  expect(await read("1234", "56789")).toHaveLength(2);
  for (const text of ["12345678", "123456780"]) await expect(read(text)).rejects.toThrow("a.segment fails");
});
