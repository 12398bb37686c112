// A copy of the catalog that can be written: each transaction catches up, checks, and makes the next version.
import { assert } from "../errors/errors.ts";
import { CatalogCopy, type Entry } from "./copy.ts";
import { parseJson, stringifyJson } from "./json.ts";
import type { Store } from "./store.ts";

type Write = Entry & Readonly<{ former: unknown }>;

export class WritableCopy extends CatalogCopy {
  /** Of the transaction under way. They show in this copy at once, and are undone if it fails. */
  private writes?: Write[];

  constructor(readonly store: Store) {
    super();
    this.refresh();
  }

  /** Takes in what other controllers have written. */
  refresh(): void {
    const changes = this.store.changesSince(this.version);
    if (changes) this.apply(changes);
  }

  /** All of `work` or none, on the latest version. Within another transaction, it is part of that one. */
  transaction<Result>(work: () => Result): Result {
    if (this.writes) return work();
    const writes: Write[] = [];
    let result: Result;
    try {
      result = this.store.transaction(() => {
        this.refresh();
        this.writes = writes;
        const outcome = work();
        assert(!(outcome instanceof Promise), "a transaction not to wait");
        if (writes.length > 0) this.store.save(this.version + 1, writes);
        return outcome;
      });
    } catch (error) {
      for (const { kind, name, former } of writes.reverse()) this.hold(kind, name, former);
      throw error;
    } finally {
      this.writes = undefined;
    }
    if (writes.length > 0) this.announce(this.version + 1, writes, true);
    return result;
  }

  /** Stores any JSON, which reaches every node. `undefined` deletes the document. */
  putDocument(kind: string, name: string, value: unknown): void {
    this.transaction(() => {
      const former = this.document(kind, name);
      const body = textOf(value);
      if (body === textOf(former)) return;
      this.writes?.push({ kind, name, body, former });
      this.hold(kind, name, body === undefined ? undefined : parseJson(body));
    });
  }

  deleteDocuments(kind: string): void {
    this.transaction(() => {
      for (const name of [...this.documents(kind).keys()]) this.putDocument(kind, name, undefined);
    });
  }
}

function textOf(value: unknown): string | undefined {
  return value === undefined ? undefined : stringifyJson(value);
}
