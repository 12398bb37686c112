// A worker's way into the node's arenas. It takes each only when a query first needs it, since its collector counts
// the whole 4 GiB: Bun then lets more garbage pile up, and Deno, with two, never stops collecting.
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { assert } from "../errors/errors.ts";
import { type Arena, type ArenaHandle, attachArena } from "../memory/arena.ts";
import { PageTable } from "../memory/pages.ts";

/** The handles wait in the port, where no thread holds them. */
export function portWith(handles: readonly ArenaHandle[]): MessagePort {
  const { port1, port2 } = new MessageChannel();
  for (const handle of handles) port1.postMessage(handle);
  port1.unref();
  return port2;
}

export class Arenas {
  readonly attached: Arena[] = [];
  /** Of every arena, attached or not. An attached one's is the very object that it has. */
  readonly pageTables: PageTable[];

  /** Every query may use the first, so that is ready beforehand. */
  constructor(
    private readonly port: MessagePort,
    pageTables: readonly SharedArrayBuffer[],
  ) {
    this.pageTables = pageTables.map((shared) => new PageTable(shared));
    this.at(0);
  }

  at(index: number): Arena {
    while (this.attached.length <= index) {
      const received = receiveMessageOnPort(this.port);
      assert(received, `an arena numbered ${index}`);
      const arena = attachArena(received.message);
      this.pageTables[this.attached.length] = arena.pages;
      this.attached.push(arena);
    }
    return this.attached[index];
  }
}
