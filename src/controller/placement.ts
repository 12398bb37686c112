// Decides which servers should hold each segment of a table. It moves as little as it can, and the same input gives
// the same answer, so controllers need no leader.

export type Placeable = Readonly<{ rowCount: number; partition?: number; assigned: readonly string[] }>;

export type Policy = Readonly<{ replication: number; hasReplicaGroups: boolean; isDimension: boolean }>;

export type Servers = Readonly<{
  /** The tenant's servers, in a fixed order. */
  all: readonly string[];
  /** Those of them that are draining or away. They keep their segments for now, and get no more. */
  resting: ReadonlySet<string>;
  /** Each server's rows over all tables, which breaks ties. */
  totalRows: ReadonlyMap<string, number>;
}>;

/** The servers of each segment, in order. */
export function place(segments: readonly Placeable[], policy: Policy, servers: Servers): string[][] {
  const { all, resting } = servers;
  const live = all.filter((id) => !resting.has(id));
  if (live.length === 0) return segments.map(({ assigned }) => [...assigned]);
  if (policy.isDimension) return segments.map(() => [...all]);

  const copyCount = Math.min(policy.replication, all.length);
  const groups = Array.from({ length: copyCount }, (_, group) => all.filter((_, index) => index % copyCount === group));
  const shares = policy.hasReplicaGroups
    ? groups.map((group) => share(segments, group, 1, servers))
    : [share(segments, all, copyCount, servers)];
  return segments.map(({ partition, assigned }, index) => {
    const chosen = shares.flatMap((chosenInShare) => chosenInShare[index]);
    if (chosen.some((id) => !resting.has(id))) return chosen;
    // Someone must serve it meanwhile.
    return [...chosen, assigned.find((id) => live.includes(id)) ?? live[(partition ?? index) % live.length]];
  });
}

/** Gives each segment `copyCount` servers of `pool`. */
function share(
  segments: readonly Placeable[],
  pool: readonly string[],
  copyCount: number,
  servers: Servers,
): string[][] {
  const loads = new Loads(pool, servers);
  const chosen = segments.map(({ rowCount, partition, assigned }) => {
    // By position alone, so that like partitions of all tables meet on the same servers.
    const holders =
      partition === undefined
        ? assigned.filter((id) => loads.has(id)).slice(0, copyCount)
        : Array.from({ length: copyCount }, (_, copy) => pool[(partition + copy) % pool.length]);
    for (const id of holders) loads.add(id, rowCount);
    return holders;
  });
  const largestFirst = [...segments.keys()]
    .filter((index) => segments[index].partition === undefined)
    .sort((left, right) => segments[right].rowCount - segments[left].rowCount);
  for (const index of largestFirst) fill(chosen[index], segments[index].rowCount, copyCount, loads);
  // Evening out around a server that is only restarting would be undone when it is back.
  if (pool.some((id) => servers.resting.has(id))) return chosen;
  for (let hasMoved = true; hasMoved; ) {
    hasMoved = false;
    for (const index of largestFirst) hasMoved = evenOut(chosen[index], segments[index].rowCount, loads) || hasMoved;
  }
  return chosen;
}

function fill(holders: string[], rowCount: number, copyCount: number, loads: Loads): void {
  while (holders.length < copyCount) {
    const lightest = loads.lightestBesides(holders);
    if (lightest === undefined) return;
    holders.push(lightest);
    loads.add(lightest, rowCount);
  }
}

/** Moves one copy if that narrows the gap between two servers. Each move lowers the sum of squares, so they end. */
function evenOut(holders: string[], rowCount: number, loads: Loads): boolean {
  const heaviest = holders.reduce((first, second) => (loads.of(second) > loads.of(first) ? second : first));
  const isWorthMovingTo = (id: string) => loads.of(heaviest) - loads.of(id) > rowCount;
  if (rowCount === 0 || !isWorthMovingTo(loads.lightest)) return false;
  const target = loads.lightestBesides(holders);
  if (target === undefined || !isWorthMovingTo(target)) return false;
  holders[holders.indexOf(heaviest)] = target;
  loads.add(heaviest, -rowCount);
  loads.add(target, rowCount);
  return true;
}

/** The rows of one table on each server of a pool. */
class Loads {
  private readonly rows: Map<string, number>;
  /** Those that can take more, with the emptiest over all tables first. */
  private readonly takers: readonly string[];
  private knownLightest?: string;

  constructor(pool: readonly string[], { resting, totalRows }: Servers) {
    this.rows = new Map(pool.map((id) => [id, 0]));
    this.takers = pool
      .filter((id) => !resting.has(id))
      .sort((left, right) => (totalRows.get(left) ?? 0) - (totalRows.get(right) ?? 0));
  }

  get lightest(): string {
    this.knownLightest ??= this.lightestBesides([]) ?? "";
    return this.knownLightest;
  }

  has(id: string): boolean {
    return this.rows.has(id);
  }

  of(id: string): number {
    return this.rows.get(id) ?? 0;
  }

  add(id: string, rowCount: number): void {
    this.rows.set(id, this.of(id) + rowCount);
    this.knownLightest = undefined;
  }

  lightestBesides(holders: readonly string[]): string | undefined {
    let lightest: string | undefined;
    for (const id of this.takers) {
      if ((lightest === undefined || this.of(id) < this.of(lightest)) && !holders.includes(id)) lightest = id;
    }
    return lightest;
  }
}
