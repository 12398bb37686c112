// The function by which an exchange sends rows to the workers that hold a table's partitions.
import type { Value } from "../../columns/types.ts";
import { constantOf, type Functions, internal } from "../declare.ts";
import { partitionerOf } from "./partitioner.ts";

export const functions: Functions = {
  /** `partitioning` is a table's, as JSON. `workers` has an entry for each partition. */
  workerOfPartition: internal({
    parameters: { key: "ANY", partitioning: "literal STRING", workers: "literal INT ARRAY" },
    returns: "INT",
    handlesNulls: true,
    specialize({ inputs }) {
      const partitionOf = partitionerOf(JSON.parse(constantOf<string>(inputs[1])));
      const workers = constantOf<number[]>(inputs[2]);
      return (key: Value) => workers[partitionOf(key)];
    },
  }),
};
