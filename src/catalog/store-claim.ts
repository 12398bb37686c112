// A catalog records where its segments are, since those that were put in one store cannot be found in another.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SoleraError } from "../errors/errors.ts";
import { type CatalogCopy, Kind } from "./copy.ts";
import type { WritableCopy } from "./transactions.ts";

/** Nothing if they are beside a SQLite catalog, in a data folder that may be moved. */
export function claimedStore(catalog: CatalogCopy): string | undefined {
  return catalog.document(Kind.cluster, "store");
}

/** With no `location`, the controllers of a shared catalog all use the store of the first. */
export function claimStore(catalog: WritableCopy, location: string | undefined, ownFolder: string): void {
  const { database, catalogId } = catalog.store;
  catalog.transaction(() => {
    const claimed = claimedStore(catalog);
    const wanted = location ?? (database.isShared ? (claimed ?? ownFolder) : undefined);
    if (wanted !== claimed && catalog.tablesWith(Kind.segments).length > 0) {
      const advice = claimed ? `Start a controller with --store ${claimed}` : "Leave out --store";
      throw new SoleraError("conflict", `This catalog's segments are in ${claimed ?? "its data folder"}. ${advice}.`);
    }
    catalog.putDocument(Kind.cluster, "store", wanted);
    if (!wanted || wanted.startsWith("s3://") || !database.isShared) return;
    // On another machine, the same path may be another folder.
    const marker = join(wanted, `${catalogId}.catalog`);
    if (wanted !== claimed) writeFileSync(marker, "");
    if (!existsSync(marker)) {
      const advice = "Controllers on several machines need a shared folder or S3 as their --store.";
      throw new SoleraError("conflict", `${wanted} is not the folder that holds this catalog's segments. ${advice}`);
    }
  });
}
