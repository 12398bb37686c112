// The queries that were run in this browser, newest first, kept apart for each user.
import { computed, signal } from "@preact/signals";
import type { Draft } from "../common/route.ts";
import { credentials } from "../common/session.ts";
import { readStored, writeStored } from "../common/stored.ts";

export type Entry = Draft & Readonly<{ outcome: string; atMs: number }>;

const ENTRIES_MAX = 200;

const changeCount = signal(0);

export const history = computed(() => {
  void changeCount.value;
  return read();
});

export function remember(entry: Omit<Entry, "atMs">): void {
  // Read afresh, since another tab may have added to it.
  const others = read().filter(({ sql }) => sql !== entry.sql);
  write([{ ...entry, atMs: Date.now() }, ...others].slice(0, ENTRIES_MAX));
}

export function clearHistory(): void {
  write([]);
}

function read(): readonly Entry[] {
  return readStored<Entry[]>(...place(), []);
}

function write(entries: readonly Entry[]): void {
  writeStored(...place(), entries);
  changeCount.value++;
}

/** A token has no name to keep it under, so its history ends with the session. */
function place(): [Storage, string] {
  const name = credentials.value?.name;
  return [name === "" ? sessionStorage : localStorage, `history.${name ?? ""}`];
}
