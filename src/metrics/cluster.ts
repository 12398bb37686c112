// A controller's metrics: what the catalog holds.
import { type CatalogCopy, Kind } from "../catalog/copy.ts";
import { membersOf } from "../catalog/members.ts";
import type { Metrics } from "./metrics.ts";

export function measureCatalog(metrics: Metrics, catalog: CatalogCopy): void {
  const tables = () => [...catalog.documents(Kind.table).keys()];
  metrics.gauge("solera_tables", "Tables in the catalog.", () => tables().length);
  metrics.gauge("solera_segments", "Segments in the catalog.", () =>
    tables().reduce((total, table) => total + catalog.documents(Kind.segments(table)).size, 0),
  );
  metrics.gauge(
    "solera_nodes_away",
    "Brokers and servers that have stopped or gone silent.",
    () => membersOf(catalog).filter(({ state }) => state === "away").length,
  );
}
