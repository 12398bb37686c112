// Keeps the catalog's placements in step with its tables and servers. Call each of these within a transaction.
import type { Catalog } from "../catalog/catalog.ts";
import { type CatalogCopy, Kind } from "../catalog/copy.ts";
import { membersOf, type Placement, placementsOf, stateOf } from "../catalog/members.ts";
import type { TableConfig } from "../catalog/table-config.ts";
import type { FileReport } from "../membership/wire.ts";
import { type Placeable, place, type Servers } from "./placement.ts";

export type SegmentFile = Readonly<{
  fileName: string;
  rowCount: number;
  byteLength: number;
  partition?: number;
  checksum?: number;
}>;

/** Those of the table's tenant. */
export function serversOf(catalog: CatalogCopy, config: TableConfig): Omit<Servers, "totalRows"> {
  const { serverTag } = config.layout.routing;
  const members = membersOf(catalog).filter(({ role, tags }) => role === "server" && tags.includes(serverTag));
  const resting = members.filter(({ state }) => state !== "live");
  return { all: members.map(({ id }) => id), resting: new Set(resting.map(({ id }) => id)) };
}

/** Places the table's segments, with `arriving` files that are about to join them. Returns how many moved. */
export function assign(catalog: Catalog, config: TableConfig, arriving: readonly SegmentFile[] = []): number {
  const { name, layout, isDimension } = config;
  const files: readonly SegmentFile[] = [...(catalog.hasTable(name) ? catalog.segments(name) : []), ...arriving];
  const placements = placementsOf(catalog, name);
  const placeables = files.map(({ fileName, rowCount, partition }): Placeable => {
    return { rowCount, partition, assigned: placements.get(fileName)?.assigned ?? [] };
  });
  const totalRows = arriving.length > 0 ? rowsByServer(catalog) : new Map();
  const targets = place(placeables, { ...layout, isDimension }, { ...serversOf(catalog, config), totalRows });
  let movedCount = 0;
  for (const [index, { fileName, rowCount, byteLength, checksum }] of files.entries()) {
    const former = placements.get(fileName);
    const assigned = targets[index];
    if (!isSameList(former?.assigned, assigned)) movedCount++;
    const placement = former ?? { rowCount, byteLength, checksum, assigned, loaded: [] };
    const loaded = stillNeeded(catalog, { ...placement, assigned });
    if (isSameList(former?.assigned, assigned) && isSameList(former?.loaded, loaded)) continue;
    catalog.putDocument(Kind.placements(name), fileName, { ...placement, assigned, loaded });
  }
  return movedCount;
}

export function recordFiles(catalog: Catalog, serverId: string, { gained, lost }: FileReport): void {
  const held = new Set(gained);
  for (const file of [...gained, ...lost]) {
    const placement = placementsOf(catalog, file.table).get(file.name);
    if (!placement) continue;
    const isHeld = held.has(file);
    // It may have been told to drop the file since it reported it.
    if (isHeld && (!placement.assigned.includes(serverId) || placement.loaded.includes(serverId))) continue;
    const reported = isHeld ? [...placement.loaded, serverId] : placement.loaded.filter((id) => id !== serverId);
    const loaded = stillNeeded(catalog, { ...placement, loaded: reported });
    catalog.putDocument(Kind.placements(file.table), file.name, { ...placement, loaded });
  }
}

/** Every live server that should hold the file does, and there is one. */
export function isInPlace(catalog: CatalogCopy, { assigned, loaded }: Placement): boolean {
  const live = assigned.filter((id) => stateOf(catalog, id) === "live");
  return live.length > 0 && live.every((id) => loaded.includes(id));
}

/** A server that has lost a segment to others goes on serving it until they have it. */
function stillNeeded(catalog: CatalogCopy, placement: Placement): readonly string[] {
  const { assigned, loaded } = placement;
  if (loaded.every((id) => assigned.includes(id))) return loaded;
  const isDone = isInPlace(catalog, placement);
  return loaded.filter((id) => assigned.includes(id) || (!isDone && stateOf(catalog, id) !== undefined));
}

function rowsByServer(catalog: CatalogCopy): Map<string, number> {
  const rows = new Map<string, number>();
  for (const table of catalog.tablesWith(Kind.placements)) {
    for (const { assigned, rowCount } of placementsOf(catalog, table).values()) {
      for (const id of assigned) rows.set(id, (rows.get(id) ?? 0) + rowCount);
    }
  }
  return rows;
}

function isSameList(left: readonly string[] | undefined, right: readonly string[]): boolean {
  return left?.length === right.length && left.every((id, index) => id === right[index]);
}
