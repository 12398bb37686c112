// A role's metrics, and their Prometheus text: Pinot's under its exporter's names, and Solera's own.
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { databaseOf } from "../catalog/names.ts";
import type { Instrument } from "./instruments.ts";

export const CONTENT_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

const LATENCY_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/** Each is `group_name`. They are asked for at every scrape, since a setting can change them. */
type Names = () => readonly string[];
type Family = Readonly<{ names: Names; help: string; byTable: ReadonlyMap<string, Instrument> }>;

export class Metrics {
  readonly #own = new Registry();
  readonly #families: Family[] = [];

  constructor() {
    this.gauge("process_resident_memory_bytes", "Memory that the process holds.", () => process.memoryUsage.rss());
    this.gauge("process_start_time_seconds", "When the process started.", () => performance.timeOrigin / 1000);
    new Counter({
      name: "process_cpu_seconds_total",
      help: "Processor time of all threads.",
      registers: [this.#own],
      collect() {
        const { user, system } = process.cpuUsage();
        this.reset();
        this.inc((user + system) / 1e6);
      },
    });
  }

  gauge(name: string, help: string, read: () => number): void {
    new Gauge({
      name,
      help,
      registers: [this.#own],
      collect() {
        this.set(read());
      },
    });
  }

  /** A series without a value is left out. */
  gauges<Label extends string>(
    name: string,
    help: string,
    labelNames: readonly Label[],
    read: () => readonly (readonly [Record<Label, string | number>, number | undefined])[],
  ): void {
    new Gauge({
      name,
      help,
      labelNames,
      registers: [this.#own],
      collect() {
        this.reset();
        for (const [labels, value] of read()) if (value !== undefined) this.set(labels, value);
      },
    });
  }

  latency<Label extends string>(name: string, help: string, labelNames: readonly Label[]): Histogram<Label> {
    return new Histogram({ name, help, labelNames, buckets: LATENCY_SECONDS, registers: [this.#own] });
  }

  pinot<Kind extends Instrument>(names: string | Names, help: string, instrument: Kind): Kind {
    const byTable = new Map([["", instrument]]);
    this.#families.push({ names: typeof names === "string" ? () => [names] : names, help, byTable });
    return instrument;
  }

  pinotGauge(name: string, help: string, read: () => number): void {
    this.pinot(name, help, { attributes: () => ({ Value: read() }) });
  }

  pinotByTable<Kind extends Instrument>(name: string, help: string, create: () => Kind): (table: string) => Kind {
    const byTable = new Map<string, Kind>();
    this.#families.push({ names: () => [name], help, byTable });
    return (table) => byTable.get(table) ?? (byTable.set(table, create()).get(table) as Kind);
  }

  text(): Promise<string> {
    const scrape = Registry.merge([this.#own]);
    for (const family of this.#families) addFamily(family, scrape);
    return scrape.metrics();
  }
}

function addFamily({ names, help, byTable }: Family, scrape: Registry): void {
  for (const [table, instrument] of byTable) {
    const labels = table ? { table, database: databaseOf(table) } : {};
    for (const [attribute, value] of Object.entries(instrument.attributes())) {
      for (const name of names().map((stem) => `pinot_${stem}_${attribute}`)) {
        const known = scrape.getSingleMetric(name) as Gauge | undefined;
        const series = known ?? new Gauge({ name, help, labelNames: Object.keys(labels), registers: [scrape] });
        series.set(labels, value);
      }
    }
  }
}
