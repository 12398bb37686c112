// One seed's tables and queries, in one variant.
import { Random } from "../../../bench/workloads/generate.ts";
import { BLOCK_ROWS } from "../../../src/storage/format.ts";
import { VARIANT_NAMES } from "../runner/variants.ts";
import { QueryMaker } from "./queries.ts";
import { any, makeTables } from "./tables.ts";
import { Trial } from "./trial.ts";

/** Small tables cross bounds too, since their batches and segments are tiny. A large table's queries run twice. */
const SIZES = {
  small: { queryCount: 300, runCount: 1 },
  medium: { queryCount: 150, runCount: 1 },
  large: { queryCount: 80, runCount: 2 },
};
/** About how many batches the largest relation of a query is cut into. With none, batches are of the usual size. */
const BATCH_COUNTS = [0, 0, 3, 8, 20, 50];
const SIZE_CYCLE = ["large", ...Array.from({ length: 18 }, (_, index) => (index % 6 === 3 ? "medium" : "small"))];
/** Most people run the standard one. The length has no factor in common with that of `SIZE_CYCLE`. */
const VARIANT_CYCLE = [
  ...VARIANT_NAMES,
  "standard",
  "standard",
  "standard",
  "standard",
  "planned as if large",
  "every column indexed",
];
/** Queries that run at once share threads, arenas and dictionaries. */
const CLIENT_COUNT = 3;
/** Some statements come again with other constants, and so meet the plans that they left. */
const DRAW_COUNTS = [...new Array(11).fill(1), 7];

export class Round {
  /** Each has the `seed` and `draw` that make its question again, and in the end its `kind`. */
  outcomes = [];

  /** Loads the tables, makes the queries and asks the reference. The second argument overrides the seed's choices. */
  static async prepare(seed, { size = SIZE_CYCLE[seed % SIZE_CYCLE.length], variant, queries } = {}) {
    const round = new Round();
    const chosen = variant ?? VARIANT_CYCLE[seed % VARIANT_CYCLE.length];
    // Batches of three rows take minutes over large tables.
    round.world = {
      ...makeTables(seed, size),
      variant: size !== "small" && chosen === "tiny batches" ? "standard" : chosen,
    };
    round.trial = await Trial.open(round.world);
    const random = new Random(`round ${seed}`);
    for (let index = 0; round.outcomes.length < (queries ?? SIZES[size].queryCount); index++) {
      await round.addStatement(`${seed}.${index}`, any(random, DRAW_COUNTS), any(random, BATCH_COUNTS));
    }
    return round;
  }

  async addStatement(seed, drawCount, batchCount) {
    const seen = new Set();
    const spread = this.outcomes.length % 25 === 24 ? { stageParallelism: 2 } : {};
    for (let draw = 0; draw < drawCount; draw++) {
      const maker = new QueryMaker(this.world, seed, draw);
      const question = maker.question();
      const options = { batchRows: Math.min(Math.ceil(maker.work / batchCount), BLOCK_ROWS), ...spread };
      if (seen.has(question.sql)) continue;
      seen.add(question.sql);
      const reference = question.whole ? {} : await this.trial.reference(question);
      this.outcomes.push({ seed, draw, question, options, ...reference, kind: reference.refusal && "skipped" });
      if (draw === 0 && (reference.refusal || reference.rows?.length === 0)) return;
    }
  }

  async run() {
    using trial = this.trial;
    for (let run = 0; run < SIZES[this.world.size].runCount; run++) {
      const due = this.outcomes.filter(({ kind }) => !kind || kind === "agreed");
      const redrawn = new Set(due.filter(({ draw }) => draw > 0).map(({ seed }) => seed));
      const { alone = [], together = [] } = Object.groupBy(due, ({ seed }) =>
        redrawn.has(seed) ? "alone" : "together",
      );
      const client = async (queue) => {
        for (const each of queue) Object.assign(each, await trial.judge(each.question, each.rows, each.options));
      };
      await Promise.all(new Array(CLIENT_COUNT).fill(together.values()).map(client));
      // Each thread keeps its own plans, and a lone client's queries all go to one.
      await client(alone);
    }
    for (const outcome of this.outcomes.filter(({ fault, rows }) => rows && /^\d+ rows/.test(fault))) {
      if (await trial.isReferenceSteady(outcome.question, outcome.rows)) continue;
      Object.assign(outcome, { kind: "skipped", refusal: "DuckDB gives two answers." });
    }
    return this.outcomes;
  }
}
