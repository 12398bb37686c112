// The sending end of a mailbox, on a worker thread.
import { parentPort } from "node:worker_threads";
import { changeFrom } from "../memory/waiting.ts";
import { type Chunk, Credit, creditsFor, type Letter, type MailboxAddress, WINDOW_KIB } from "./protocol.ts";

/** Smaller writes are gathered, since a letter costs the main thread far more than its bytes do. */
const LETTER_BYTES_MIN = 2 ** 16;

export class MailboxSender {
  private gathered: Uint8Array[] = [];
  private gatheredBytes = 0;
  private gatheredRows = 0;

  constructor(private readonly address: MailboxAddress) {}

  /** Yields promises until there is room. The part being read can always go on, or later ones would block it. */
  *awaitCredit(part: number): Generator<Promise<unknown>, void, void> {
    const { credits } = this.address;
    while (true) {
      const version = Atomics.load(credits, Credit.version);
      if (Atomics.load(credits, Credit.outstanding) < WINDOW_KIB) return;
      if (Atomics.load(credits, Credit.currentPart) === part && Atomics.load(credits, Credit.readable) === 0) return;
      yield changeFrom(credits, Credit.version, version);
    }
  }

  /** Copies `bytes`. */
  write(part: number, bytes: Uint8Array, rowCount: number): void {
    this.gathered.push(new Uint8Array(bytes));
    this.gatheredBytes += bytes.length;
    this.gatheredRows += rowCount;
    if (this.gatheredBytes >= LETTER_BYTES_MIN) this.post(part, false);
  }

  endPart(part: number): void {
    this.post(part, true);
  }

  private post(part: number, endsPart: boolean): void {
    const chunk = this.takeGathered();
    if (chunk) Atomics.add(this.address.credits, Credit.outstanding, creditsFor(chunk));
    const letter: Letter = { kind: "letter", mailboxId: this.address.id, part, chunk, endsPart };
    parentPort?.postMessage(letter, chunk ? [chunk.bytes.buffer as ArrayBuffer] : []);
  }

  private takeGathered(): Chunk | undefined {
    const { gathered, gatheredRows: rowCount } = this;
    if (gathered.length === 0) return undefined;
    this.gathered = [];
    this.gatheredBytes = 0;
    this.gatheredRows = 0;
    // A buffer of its own, since it is handed over whole.
    return { bytes: gathered.length === 1 ? gathered[0] : new Uint8Array(Buffer.concat(gathered)), rowCount };
  }
}
