// The statements of earlier shells, one on each line of a file that only its owner can read.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { note } from "../terminal.ts";

export const HISTORY_SIZE = 1000;

export class History {
  /** The newest is first, as readline wants them. */
  readonly entries: string[] = [];
  private path = process.env.SOLERA_HISTORY ?? join(homedir(), ".solera_history");

  constructor() {
    this.withFile((path) => {
      const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean) : [];
      this.entries.push(...lines.slice(-HISTORY_SIZE).reverse());
    });
  }

  add(entry: string): void {
    // Readline cannot edit text that has a line break.
    if (entry === this.entries[0] || entry.includes("\n")) return;
    this.entries.unshift(entry);
    this.withFile((path) => appendFileSync(path, `${entry}\n`, { mode: 0o600 }));
  }

  private withFile(use: (path: string) => void): void {
    try {
      if (this.path) use(this.path);
    } catch (error) {
      this.path = "";
      note(`solera: History is not kept. ${(error as Error).message}`);
    }
  }
}
