// The catalog's documents about a cluster: its brokers and servers, and which servers hold each segment file.
import { type CatalogCopy, Kind } from "./copy.ts";

/** One that is `away` has stopped or gone silent. Its segments wait for it for a while. */
export type MemberState = "live" | "draining" | "away";

export type Member = Readonly<{
  id: string;
  role: "server" | "broker";
  host: string;
  port: number;
  rpcUrl: string;
  /** Those that it started with, unless an operator has replaced them. */
  tags: readonly string[];
  isWorker: boolean;
  state: MemberState;
}>;

/** Named for its file. It comes before its segment, so that servers have the file by the time that queries see it. */
export type Placement = Readonly<{
  rowCount: number;
  byteLength: number;
  /** The file's CRC-32, if it was loaded into a cluster. */
  checksum?: number;
  /** The servers that should hold it. */
  assigned: readonly string[];
  /** The servers that queries are sent to. One that is no longer assigned stays until the others have the file. */
  loaded: readonly string[];
}>;

/** In the order of their ids. */
export function membersOf(catalog: CatalogCopy): Member[] {
  const members = Array.from(catalog.documents<Member>(Kind.node).values(), (member) => ({
    ...member,
    tags: catalog.document<string[]>(Kind.tags, member.id) ?? member.tags,
  }));
  return members.sort((left, right) => (left.id < right.id ? -1 : 1));
}

export function placementsOf(catalog: CatalogCopy, table: string): ReadonlyMap<string, Placement> {
  return catalog.documents(Kind.placements(table));
}

/** Nothing for a node that has never joined, or has been away too long. */
export function stateOf(catalog: CatalogCopy, id: string): MemberState | undefined {
  return catalog.document<Member>(Kind.node, id)?.state;
}

/** As Pinot names instances. */
export function instanceId(role: "Controller" | "Broker" | "Server", host: string, port: number): string {
  return `${role}_${host}_${port}`;
}
