// Pinot's meters and timers. Each shows itself as the attributes that Pinot's exporter turns into series.

type Attributes = Readonly<Record<string, number>>;
export type Instrument = Readonly<{ attributes(): Attributes }>;

const RATE_SECONDS = { OneMinuteRate: 60, FiveMinuteRate: 300, FifteenMinuteRate: 900 };
const WINDOWS = Object.entries(RATE_SECONDS);
const PERCENTILES = Object.entries({ "50th": 0.5, "75th": 0.75, "95th": 0.95, "99th": 0.99, "999th": 0.999 });
/** A busy meter works out its rates only this often. */
const UPDATE_MS = 10;
const SAMPLE_COUNT_MAX = 1024;

/** A count, and its rates a second as moving averages. */
export class Meter {
  #count = 0;
  #recent = 0;
  readonly #rates = WINDOWS.map(() => 0);
  #updatedMs: number;

  constructor(private readonly nowMs = () => performance.now()) {
    this.#updatedMs = nowMs();
  }

  mark(amount = 1): void {
    if (amount === 0) return;
    this.#count += amount;
    this.#recent += amount;
    const nowMs = this.nowMs();
    if (nowMs - this.#updatedMs >= UPDATE_MS) this.#update(nowMs, amount);
  }

  /** `latest` of the recent marks were made just now, and the others soon after the last update. */
  #update(nowMs: number, latest: number): void {
    const elapsedSeconds = (nowMs - this.#updatedMs) / 1000;
    WINDOWS.forEach(([, seconds], index) => {
      const earlier = this.#rates[index] + (this.#recent - latest) / seconds;
      this.#rates[index] = earlier * Math.exp(-elapsedSeconds / seconds) + latest / seconds;
    });
    this.#updatedMs = nowMs;
    this.#recent = 0;
  }

  attributes(): Attributes {
    this.#update(this.nowMs(), 0);
    return {
      Count: this.#count,
      // The clock starts with the process.
      MeanRate: (this.#count * 1000) / this.#updatedMs,
      ...Object.fromEntries(WINDOWS.map(([name], index) => [name, this.#rates[index]])),
    };
  }
}

/** How often something happened, and how long the latest ones took. */
export class Timer {
  readonly #meter = new Meter();
  readonly #samples: number[] = [];
  #next = 0;

  record(durationMs: number): void {
    this.#meter.mark();
    this.#samples[this.#next] = durationMs;
    this.#next = (this.#next + 1) % SAMPLE_COUNT_MAX;
  }

  attributes(): Attributes {
    const sorted = Float64Array.from(this.#samples).sort();
    if (sorted.length === 0) return this.#meter.attributes();
    const at = (fraction: number) => sorted[Math.ceil(fraction * sorted.length) - 1];
    return {
      ...this.#meter.attributes(),
      Min: sorted[0],
      Max: at(1),
      Mean: sorted.reduce((total, sample) => total + sample) / sorted.length,
      ...Object.fromEntries(PERCENTILES.map(([name, fraction]) => [`${name}Percentile`, at(fraction)])),
    };
  }
}
