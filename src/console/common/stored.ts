// State that outlasts a reload.
import { type Signal, signal } from "@preact/signals";

export function storedSignal<Value>(storage: Storage, name: string, initial: Value): Signal<Value> {
  const state = signal(readStored(storage, name, initial));
  state.subscribe((value) => writeStored(storage, name, value));
  return state;
}

export function readStored<Value>(storage: Storage, name: string, initial: Value): Value {
  const text = storage.getItem(`solera.${name}`);
  return text === null ? initial : JSON.parse(text);
}

export function writeStored(storage: Storage, name: string, value: unknown): void {
  try {
    storage.setItem(`solera.${name}`, JSON.stringify(value));
  } catch {
    // A full store must not stop a query.
  }
}
