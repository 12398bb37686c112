// The cluster's configuration: stored in the catalog, and applied to every query from the moment it changes.
import { Hono } from "hono";
import { withoutSecrets } from "../access/secrets.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { CatalogCopy } from "../catalog/copy.ts";
import { stringifyJson } from "../catalog/json.ts";
import { SoleraError } from "../errors/errors.ts";
import {
  declarations,
  defaultSettings,
  isConfigKey,
  isStartupKey,
  PROTECTIVE_KEY,
  type Settings,
  withConfig,
} from "../settings/settings.ts";
import { json, success } from "./replies.ts";
import { documentIn } from "./request.ts";

type Pair = readonly [string, string];

/** Pinot lists these before anyone has set them. */
const ALWAYS_LISTED = Object.fromEntries(
  [declarations.ignoresCase, declarations.hyperLogLogBits].map((setting) => [setting.config, String(setting.default)]),
);

export class ClusterConfig {
  #resolved: Readonly<{ version: number; settings: Settings }>;

  /** As in Pinot, the node's own configuration wins over the cluster's. */
  constructor(
    private readonly catalog: CatalogCopy,
    private readonly local: readonly Pair[],
  ) {
    this.#resolved = this.#resolve();
  }

  get settings(): Settings {
    if (this.#resolved.version !== this.catalog.version) this.#resolved = this.#resolve();
    return this.#resolved.settings;
  }

  entries(): Record<string, string> {
    return { ...ALWAYS_LISTED, ...this.catalog.clusterConfig() };
  }

  /** What to store after these changes. Null removes a key. */
  changed(changes: ReadonlyMap<string, string | null>): Record<string, string> {
    const pairs = [...changes].filter((pair): pair is [string, string] => pair[1] !== null);
    const startupKey = pairs.find(([key]) => isStartupKey(key) || PROTECTIVE_KEY.test(key))?.[0];
    if (startupKey) {
      throw new SoleraError("badInput", `${startupKey} is read at start-up. Set it with --set or --config.`);
    }
    // A value that would stop the next start is refused now.
    withConfig(defaultSettings, pairs);
    // Settings ignore letter case, so another spelling of a key must not live on beside the new one.
    const changedKeys = new Set([...changes.keys()].map((key) => key.toLowerCase()));
    const kept = Object.entries(this.catalog.clusterConfig()).filter(([key]) => !changedKeys.has(key.toLowerCase()));
    return Object.fromEntries([...kept, ...pairs]);
  }

  /** Why a key has no effect on this node, if it has none. */
  caveat(key: string): string | undefined {
    if (!isConfigKey(key)) return `${key} is not a setting of Solera's.`;
    if (key.toLowerCase() === declarations.brokerIsWorker.config) return `Restart the brokers for ${key} to apply.`;
    const isLocal = this.local.some(([localKey]) => localKey.toLowerCase() === key.toLowerCase());
    return isLocal ? `${key} is also set at start-up, and that value wins.` : undefined;
  }

  #resolve(): Readonly<{ version: number; settings: Settings }> {
    const settings = withConfig(defaultSettings, [...Object.entries(this.catalog.clusterConfig()), ...this.local]);
    return { version: this.catalog.version, settings };
  }
}

export function clusterConfigRoutes(catalog: Catalog, config: ClusterConfig): Hono {
  const update = (changes: ReadonlyMap<string, string | null>) =>
    catalog.transaction(() => catalog.setClusterConfig(config.changed(changes)));
  return new Hono()
    .get("/cluster/configs", () => json(withoutSecrets(config.entries())))
    .post("/cluster/configs", async ({ req }) => {
      const given = Object.entries(await documentIn(req));
      update(new Map(given.map(([key, value]) => [key, toText(value)])));
      const caveats = given.flatMap(([key]) => config.caveat(key) ?? []);
      return success(["Updated cluster config.", ...caveats].join(" "));
    })
    .delete("/cluster/configs/:key", ({ req }) => {
      update(new Map([[req.param("key"), null]]));
      return success(`Deleted cluster config: ${req.param("key")}`);
    });
}

function toText(value: unknown): string | null {
  return value === null || typeof value === "string" ? value : stringifyJson(value);
}
