// When an outbox pauses its writers, and when it lets them go on.
import { expect, test } from "bun:test";
import { MailboxAllowance } from "../../src/mailbox/allowance.ts";
import { mailboxGauges } from "../../src/mailbox/gauges.ts";
import { Inbox } from "../../src/mailbox/inbox.ts";
import { Outbox } from "../../src/mailbox/outbox.ts";
import { Credit } from "../../src/mailbox/protocol.ts";
import { OutboxWriter } from "../../src/mailbox/writer.ts";

const KIB = 1024;

function write(outbox, letter = {}) {
  Atomics.add(outbox.address.credits, Credit.outstanding, 1);
  const items = [{ chunk: { bytes: new Uint8Array(KIB), rowCount: letter.part ?? 1 } }];
  outbox.accept({ kind: "letter", outboxId: 1, items, endsPart: true, ...letter });
}

const allowanceOf = (kib) => new MailboxAllowance({ mailboxBytes: 0, mailboxBytesMax: kib * KIB });
const mayWrite = (outbox, part) => new OutboxWriter(outbox.address).awaitCredit(part).next().done;

test.each([2, 7])("writers pause at the high water mark, and go on at a low one of %d KiB", async (lowKib) => {
  const outbox = new Outbox(1, 1, { highWaterBytes: 10 * KIB, lowWaterBytes: lowKib * KIB }, allowanceOf(99));
  const reader = outbox.open(0, [], Number.POSITIVE_INFINITY);
  let heldKib = 0;
  for (; mayWrite(outbox); heldKib++) write(outbox);
  expect(heldKib).toBe(10);
  for (; !mayWrite(outbox); heldKib--) await reader.next();
  expect(heldKib).toBe(lowKib);
  expect(mailboxGauges.outboundBytes).toBe(lowKib * KIB);
  reader.close();
  expect(mailboxGauges.outboundBytes).toBe(0);
});

test("an outbox that is full of later parts still takes the one whose turn it is", async () => {
  const outbox = new Outbox(1, 1, { highWaterBytes: 2 * KIB, lowWaterBytes: 0 }, allowanceOf(99));
  const reader = outbox.open(0, [], Number.POSITIVE_INFINITY);
  for (const part of [2, 1]) write(outbox, { part });
  expect(mailboxGauges.reorderingBytes).toBe(2 * KIB);
  expect([mayWrite(outbox, 0), mayWrite(outbox, 3)]).toEqual([true, false]);
  write(outbox, { part: 0 });
  for (const part of [0, 1, 2]) expect((await reader.next()).rowCount).toBe(part);
  expect(mailboxGauges).toEqual({ outboundBytes: 0, reorderingBytes: 0, inboundBytes: 0 });
});

test("past the node's allowance, the fullest inbox or outbox fails, and the others go on", async () => {
  const allowance = allowanceOf(6);
  const marks = { highWaterBytes: 4 * KIB, lowWaterBytes: 0 };
  const [stalled, relayed, small] = [1, 2, 3].map((id) => new Outbox(id, 1, marks, allowance));
  const readers = [stalled, relayed, small].map((outbox) => outbox.open(0, [], Number.POSITIVE_INFINITY));
  const inbox = new Inbox([readers[1]], allowance);
  async function fill(outbox, kib) {
    for (let count = 0; count < kib; count++) write(outbox);
    await Bun.sleep(0);
  }
  await fill(stalled, 4);
  await fill(relayed, 2);
  expect(mayWrite(stalled)).toBe(false);
  await fill(small, 1);
  await expect(readers[0].next()).rejects.toMatchObject({ code: "resourceLimit" });
  expect(mayWrite(stalled)).toBe(true);
  await fill(relayed, 2);
  await fill(small, 2);
  await expect(inbox.take()).rejects.toMatchObject({ code: "resourceLimit" });
  for (let count = 0; count < 3; count++) expect((await readers[2].next()).rowCount).toBe(1);
  expect(mailboxGauges).toEqual({ outboundBytes: 0, reorderingBytes: 0, inboundBytes: 0 });
});
