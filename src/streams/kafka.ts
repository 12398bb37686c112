// One Kafka topic, through the three requests that a reader who keeps its own offsets needs. There is no consumer group.
import {
  type Connection,
  ConnectionPool,
  fetchV13,
  listOffsetsV5,
  metadataV12,
  ResponseError,
} from "@platformatic/kafka";
import type { Address, StartPoint, StreamConfig } from "../catalog/stream-config.ts";
import { SoleraError } from "../errors/errors.ts";
import { type AllowedBrokers, refusalOf } from "./allowed.ts";

export type Fetched = fetchV13.FetchResponsePartition;
/** `leaderEpoch` is that of the batch before `offset`. By it a broker tells whether its log is the one that was read. */
export type Position = Readonly<{ offset: bigint; leaderEpoch?: number }>;

/** `name` is what checkpoints call the topic. A partition may be without a leader for a while. */
export type Layout = Readonly<{ name: string; id: string; leaders: ReadonlyMap<number, Address | undefined> }>;

const WAIT_MS = 100;
const PARTITION_BYTES = 2 ** 20;
const FETCH_BYTES = 8 * 2 ** 20;
const TIMEOUT_MS = 10_000;
/** A broker that has been deposed without hearing of it gives no error, only no more messages. */
const LAYOUT_LIFE_MS = 30_000;
const [NO_EPOCH, NO_REPLICA, NO_SESSION] = [-1, -1, 0];
const SPECIAL_TIMES = { largest: -1n, smallest: -2n };

export class Topic {
  private readonly pool: ConnectionPool;
  private known?: Readonly<{ layout: Layout; atMs: number }>;

  constructor(
    private readonly stream: StreamConfig,
    private readonly allowed: AllowedBrokers,
  ) {
    const timeouts = { connectTimeout: TIMEOUT_MS, requestTimeout: TIMEOUT_MS };
    this.pool = new ConnectionPool("solera", { ...stream.security, ...timeouts, tlsServerName: true });
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  /** Has the next request ask again where the partitions are. */
  forgetLayout(): void {
    this.known = undefined;
  }

  async layout(): Promise<Layout> {
    if (this.known && performance.now() < this.known.atMs + LAYOUT_LIFE_MS) return this.known.layout;
    const asking = metadataV12.api.async(await this.anyBroker(), [this.stream.topic], false);
    const { brokers, topics } = await asking.catch(unlessOfTopic);
    const [{ name, topicId, partitions }] = topics;
    const addressOf = (id: number) => brokers.find(({ nodeId }) => nodeId === id);
    const leaders = new Map(partitions.map(({ partitionIndex, leaderId }) => [partitionIndex, addressOf(leaderId)]));
    this.known = { layout: { name: `${name} ${topicId}`, id: topicId, leaders }, atMs: performance.now() };
    return this.known.layout;
  }

  /** Where no message is as late as the point, the end of the partition. */
  async offsetsAt(partitions: readonly number[], point: StartPoint): Promise<Map<number, bigint>> {
    const timestamp = timestampOf(point);
    const found = new Map<number, bigint>();
    const outcomes = await this.askLeaders(partitions, async (connection, own) => {
      const asked = own.map((partitionIndex) => ({ partitionIndex, currentLeaderEpoch: NO_EPOCH, timestamp }));
      const topics = [{ name: this.stream.topic, partitions: asked }];
      const reply = await listOffsetsV5.api.async(connection, NO_REPLICA, this.isolationLevel, topics);
      for (const { partitionIndex, offset } of reply.topics[0].partitions) found.set(partitionIndex, offset);
    });
    if (outcomes.length > 0) throw outcomes[0];
    const late = partitions.filter((partition) => found.get(partition) === -1n);
    return late.length > 0 && point !== "largest"
      ? new Map([...found, ...(await this.offsetsAt(late, "largest"))])
      : found;
  }

  /** One broker's failure leaves the others' partitions readable. A partition may come with an `errorCode`. */
  async fetch(
    positions: ReadonlyMap<number, Position>,
  ): Promise<Readonly<{ fetched: Fetched[]; failures: unknown[] }>> {
    const fetched: Fetched[] = [];
    // By its id, so that a new topic of the same name is never read from the old one's offsets.
    const { id } = await this.layout();
    const failures = await this.askLeaders([...positions.keys()], async (connection, own) => {
      // A broker fills its reply in the order asked, so that order must not always favour the same partitions.
      const first = Math.floor(Math.random() * own.length);
      const partitions = [...own.slice(first), ...own.slice(0, first)].map((partition) => ({
        partition,
        fetchOffset: (positions.get(partition) as Position).offset,
        currentLeaderEpoch: NO_EPOCH,
        lastFetchedEpoch: positions.get(partition)?.leaderEpoch ?? NO_EPOCH,
        partitionMaxBytes: PARTITION_BYTES,
      }));
      const topics = [{ topicId: id, partitions }];
      const keep = ({ responses }: fetchV13.FetchResponse) =>
        fetched.push(...responses.flatMap((topic) => topic.partitions));
      try {
        keep(
          await fetchV13.api.async(
            connection,
            WAIT_MS,
            1,
            FETCH_BYTES,
            this.isolationLevel,
            NO_SESSION,
            NO_EPOCH,
            topics,
            [],
            "",
          ),
        );
      } catch (error) {
        if (error instanceof ResponseError) keep(error.response);
        throw error;
      }
    });
    return { fetched, failures };
  }

  private get isolationLevel(): number {
    return this.stream.readsCommitted ? 1 : 0;
  }

  /** Gives the failures. */
  private async askLeaders(
    partitions: readonly number[],
    ask: (connection: Connection, partitions: number[]) => Promise<void>,
  ): Promise<unknown[]> {
    const { leaders } = await this.layout();
    const asking = [...Map.groupBy(partitions, (partition) => leaders.get(partition))].map(async ([leader, own]) => {
      if (!leader) throw new SoleraError("unavailable", `Partition ${own[0]} has no leader.`);
      await ask(await this.connect(leader), own);
    });
    const failures = (await Promise.allSettled(asking)).filter((outcome) => outcome.status === "rejected");
    if (failures.length > 0) this.forgetLayout();
    return failures.map(({ reason }) => reason);
  }

  private anyBroker(): Promise<Connection> {
    return Promise.any(this.stream.brokers.map(async (broker) => this.connect(broker)));
  }

  /** The brokers that Kafka itself names need the operator's leave too. */
  private connect({ host, port }: Address): Promise<Connection> {
    const refusal = refusalOf({ host, port }, this.allowed);
    if (refusal) throw new SoleraError("forbidden", refusal);
    return this.pool.get({ host, port });
  }
}

/** The client also throws for a partition that has no leader, and that must not keep the others from being read. */
function unlessOfTopic(error: unknown): metadataV12.MetadataResponse {
  if (error instanceof ResponseError && error.response.topics[0].errorCode === 0) return error.response;
  throw error;
}

/** The client wraps the cause of a failure in several layers. */
export function problemOf(error: unknown): string {
  const { message, errors, cause } = error as AggregateError;
  const inner = errors?.[0] ?? cause;
  if (!inner) return message;
  return errors ? problemOf(inner) : `${message} ${problemOf(inner)}`;
}

function timestampOf(point: StartPoint): bigint {
  if (typeof point === "string") return SPECIAL_TIMES[point];
  return BigInt("epochMs" in point ? point.epochMs : Math.max(0, Date.now() - point.agoMs));
}
