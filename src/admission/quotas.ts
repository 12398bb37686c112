// Holds queries to the quotas of their application, databases and tables. Each live broker enforces an equal share.
import type { CatalogCopy } from "../catalog/copy.ts";
import { membersOf } from "../catalog/members.ts";
import { databaseOf } from "../catalog/names.ts";
import { ownQuota, type QuotaLevel } from "../catalog/quotas.ts";
import { SoleraError } from "../errors/errors.ts";
import type { Settings } from "../settings/settings.ts";

/** Clients choose applications' names, so without a bound they could fill the memory with buckets. */
const BUCKET_COUNT_MAX = 100_000;
const NAME_LENGTH_MAX = 200;

type Bucket = Readonly<{ tokens: number; atMs: number }>;

export class Quotas {
  /** The one that was used longest ago comes first. */
  readonly #buckets = new Map<string, Bucket>();

  constructor(
    private readonly catalog: CatalogCopy,
    private readonly configured: () => Pick<Settings, "applicationQuota" | "databaseQuota">,
    private readonly nowMs = () => performance.now(),
  ) {}

  /** This broker's queries a second. Nothing if there is no limit. */
  shareOf(level: QuotaLevel, name: string): number | undefined {
    const fallback = level === "table" ? undefined : this.configured()[`${level}Quota`];
    const quota = ownQuota(this.catalog, level, name) ?? fallback;
    if (quota === undefined || quota < 0) return undefined;
    const brokers = membersOf(this.catalog).filter(({ role, state }) => role === "broker" && state === "live");
    return quota / Math.max(brokers.length, 1);
  }

  /** Takes a token at every level, or throws and takes none, so that a refused query costs the others nothing. */
  charge(applicationName: string, tables: readonly string[]): void {
    const spent = [
      ...this.#afterSpending("application", applicationName ? [applicationName] : []),
      ...this.#afterSpending("database", [...new Set(tables.map(databaseOf))]),
      ...this.#afterSpending("table", tables),
    ];
    for (const [key, bucket] of spent) {
      this.#buckets.delete(key);
      this.#buckets.set(key, bucket);
    }
    for (const key of this.#buckets.keys()) {
      if (this.#buckets.size <= BUCKET_COUNT_MAX) break;
      this.#buckets.delete(key);
    }
  }

  #afterSpending(level: QuotaLevel, names: readonly string[]): [string, Bucket][] {
    return names.flatMap((name): [string, Bucket][] => {
      const share = this.shareOf(level, name);
      if (share === undefined) return [];
      const key = `${level} ${name.slice(0, NAME_LENGTH_MAX)}`;
      const atMs = this.nowMs();
      const last = this.#buckets.get(key);
      const saved = last ? last.tokens + ((atMs - last.atMs) / 1000) * share : Number.POSITIVE_INFINITY;
      // A burst is one second's worth, and at least one query.
      const tokens = Math.min(saved, Math.max(share, 1));
      if (tokens < 1) {
        throw new SoleraError(
          "quota",
          `The request exceeds query quota for ${level}: ${name} (${share} a second on this broker).`,
        );
      }
      return [[key, { tokens: tokens - 1, atMs }]];
    });
  }
}
