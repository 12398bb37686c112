// The files of a data folder, other than the catalog's own.
import { randomUUID } from "node:crypto";
import { closeSync, fsyncSync, mkdirSync, openSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { SoleraError } from "../errors/errors.ts";
import { CATALOG_FILE } from "./database.ts";

/** Every file that Solera makes begins with a UUID. Sweeping leaves any other alone. */
const OWN_FILE = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}.*\.(segment|temporary)$/;

export class DataFolder {
  readonly path: string;
  readonly segments: string;
  readonly temporary: string;

  constructor(path: string) {
    this.path = resolve(path);
    this.segments = join(this.path, "segments");
    this.temporary = join(this.path, "temporary");
    for (const folder of [this.segments, this.temporary]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  /** A new catalog lists no segments, so sweeping would take them all. */
  checkHasCatalog(): void {
    if (
      !statSync(join(this.path, CATALOG_FILE), { throwIfNoEntry: false })?.size &&
      ownFiles(this.segments).length > 0
    ) {
      throw new SoleraError(
        "badInput",
        `${this.path} has segments but no ${CATALOG_FILE}. Restore that file, or choose another --data-dir.`,
      );
    }
  }

  temporaryPath(): string {
    return join(this.temporary, `${randomUUID()}.temporary`);
  }

  /** Removes what a crash left behind. */
  sweep(listed: ReadonlySet<string>): void {
    for (const name of ownFiles(this.temporary)) rmSync(join(this.temporary, name), { force: true });
    this.removeSegments(ownFiles(this.segments).filter((name) => !listed.has(name)));
  }

  removeSegments(fileNames: readonly string[]): void {
    for (const name of fileNames) rmSync(join(this.segments, name), { force: true });
  }

  /** Removes the files of a load that failed. */
  removeSegmentsOf(prefix: string): void {
    this.removeSegments(ownFiles(this.segments).filter((name) => name.startsWith(prefix)));
  }

  /** Makes the names of new segment files durable, as their contents already are. */
  syncSegments(): void {
    const descriptor = openSync(this.segments, "r");
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }
}

function ownFiles(folder: string): string[] {
  return readdirSync(folder).filter(isOwnFile);
}

export function isOwnFile(name: string): boolean {
  return OWN_FILE.test(name);
}
