// The catalog's changes and nodes, to and from the messages of its Connect service.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import type { Changes } from "../catalog/copy.ts";
import type { Member } from "../catalog/members.ts";
import {
  type FollowResponseSchema,
  type Node,
  type NodeSchema,
  Role,
  State,
} from "../rpc/generated/solera/catalog/v1/catalog_pb.ts";

/** How often a controller says that nothing has changed. */
export const QUIET_MS = 1000;

const DOCUMENTS_PER_MESSAGE = 2000;

const ROLES = { broker: Role.BROKER, server: Role.SERVER } as const;
const STATES = { live: State.LIVE, draining: State.DRAINING, away: State.AWAY } as const;

export type FileName = Readonly<{ table: string; name: string }>;

/** Where the catalog is wrong about a server's files. */
export type FileReport = Readonly<{ gained: FileName[]; lost: FileName[] }>;

export function* messagesOf(
  catalogId: string,
  { version, isWhole, entries }: Changes,
): Iterable<MessageInitShape<typeof FollowResponseSchema>> {
  for (let start = 0; start === 0 || start < entries.length; start += DOCUMENTS_PER_MESSAGE) {
    const end = start + DOCUMENTS_PER_MESSAGE;
    const documents = entries.slice(start, end).map(({ kind, name, body }) => ({ kind, name, body }));
    yield { catalogId, version: BigInt(version), isWhole, isLast: end >= entries.length, documents };
  }
}

export function toNode(member: Member): MessageInitShape<typeof NodeSchema> {
  return { ...member, tags: [...member.tags], role: ROLES[member.role], state: STATES[member.state] };
}

export function toMember(node: Node | undefined): Member {
  const role = keyOf(ROLES, node?.role);
  const state = keyOf(STATES, node?.state);
  if (!node?.id || !role || !state) throw new ConnectError("A node needs an id, role and state.", Code.InvalidArgument);
  const { id, host, port, rpcUrl, tags, isWorker } = node;
  return { id, role, host, port, rpcUrl, tags, isWorker, state };
}

function keyOf<Key extends string>(numbers: Readonly<Record<Key, number>>, number: unknown): Key | undefined {
  return (Object.keys(numbers) as Key[]).find((key) => numbers[key] === number);
}
