// The way from this node's engine to the others'.
import type { NodeSnapshot } from "../catalog/snapshot.ts";
import type { Network } from "../schedule/engine-api.ts";
import { readStartupSettings, type StartupSettings } from "../settings/settings.ts";
import { type Link, unavailable } from "./link.ts";
import { Peer } from "./peer.ts";
import { RemoteMailbox } from "./remote-mailbox.ts";

type NetworkOptions = Readonly<{
  selfId: string;
  /** As the catalog has them now. */
  nodes(): readonly Pick<NodeSnapshot, "id" | "rpcUrl">[];
  settings?: StartupSettings;
}>;

type ClosableNetwork = Network & Readonly<{ close(): void }>;

export function createNetwork({ selfId, nodes, settings = readStartupSettings([]) }: NetworkOptions): ClosableNetwork {
  /** A node that restarts has a new address, and so is a new peer with a clean record. */
  const peers = new Map<string, Peer>();
  const urlOf = (nodeId: string) => nodes().find(({ id }) => id === nodeId)?.rpcUrl;
  const isListed = ({ id, url }: Pick<Peer, "id" | "url">) => urlOf(id) === url;
  let isClosed = false;

  function linkTo(id: string): Link | undefined {
    const url = urlOf(id);
    if (url === undefined || isClosed) return undefined;
    const peer = peers.getOrInsertComputed(`${id} ${url}`, () => {
      forgetDeparted();
      return new Peer(id, url, settings, () => isListed({ id, url }));
    });
    return peer.link();
  }

  function forgetDeparted(): void {
    for (const [key, peer] of peers) {
      if (peer.isLinked || isListed(peer)) continue;
      peer.close();
      peers.delete(key);
    }
  }

  const unknown = (nodeId: string) => unavailable(nodeId, `${selfId} does not know it as a member of the cluster.`);

  return {
    selfId,
    runSlot: (work, signal) =>
      linkTo(work.slot.nodeId)?.runSlot(work, signal) ?? Promise.reject(unknown(work.slot.nodeId)),
    openMailbox(nodeId, request) {
      const link = linkTo(nodeId);
      if (link) return link.openMailbox(request);
      const mailbox = new RemoteMailbox({ grant() {}, close() {} });
      mailbox.end(unknown(nodeId));
      return mailbox;
    },
    lostNodes: () => [...peers.values()].filter((peer) => peer.isLost && isListed(peer)).map(({ id }) => id),
    close() {
      isClosed = true;
      for (const peer of peers.values()) peer.close();
    },
  };
}
