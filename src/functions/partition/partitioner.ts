// Pinot's partition functions, bit for bit: which partition of a table a value belongs to.
import type { Partitioning } from "../../catalog/snapshot.ts";
import type { Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { bytesHashCode, murmur2, murmur3, textHashCode } from "./hashes.ts";

/** Gives a number from 0 to below the count of partitions. */
type Partitioner = (value: Value) => number;

type Config = Partitioning["functionConfig"];
type Normalizer = (hash: number, count: number) => number;

const INT_MIN = -(2 ** 31);

const NORMALIZERS: ReadonlyMap<string, Normalizer> = new Map<string, Normalizer>([
  ["MASK", (hash, count) => (hash & 0x7fffffff) % count],
  ["PRE_MODULO_ABS", (hash, count) => (hash === INT_MIN ? 0 : Math.abs(hash) % count)],
  ["POSITIVE_MODULO", (hash, count) => ((hash % count) + count) % count],
  ["ABS", (hash, count) => Math.abs(hash % count)],
]);

/** Values are hashed as their text. NULL is in partition 0. */
export function partitionerOf({ functionName, count, functionConfig }: Omit<Partitioning, "column">): Partitioner {
  const [hash, usualNormalizer] = hashOf(functionName, count, functionConfig);
  const normalizerName = functionConfig.partitionIdNormalizer?.toUpperCase() ?? usualNormalizer;
  const normalize = NORMALIZERS.get(normalizerName);
  if (!normalize) throw refusal(`partitionIdNormalizer ${normalizerName}`, [...NORMALIZERS.keys()].join(", "));
  return (value) => (value === null ? 0 : normalize(hash(textOf(value)), count));
}

function hashOf(name: string, count: number, config: Config): [hash: (text: string) => number, normalizer: string] {
  const encoding = config.useRawBytes?.toLowerCase() === "true" ? "hex" : "utf8";
  switch (name.toLowerCase()) {
    case "murmur":
    case "murmur2":
      return [(text) => murmur2(Buffer.from(text, encoding)), "MASK"];
    case "murmur3": {
      const seed = Number(config.seed || 0);
      if (seed !== (seed | 0)) throw refusal(`Murmur3 seed ${config.seed}`, "a 32-bit integer");
      if (config.variant && config.variant !== "x86_32") throw refusal(`Murmur3 variant ${config.variant}`, "x86_32");
      return [(text) => murmur3(Buffer.from(text, encoding), seed), "MASK"];
    }
    case "hashcode":
      return [textHashCode, "PRE_MODULO_ABS"];
    case "bytearray":
      return [(text) => bytesHashCode(Buffer.from(text)), "PRE_MODULO_ABS"];
    case "modulo":
      return [(text) => remainderOf(text, count), "POSITIVE_MODULO"];
    default:
      throw refusal(`partition function ${name}`, "Murmur, Murmur3, HashCode, ByteArray or Modulo");
  }
}

function textOf(value: Value): string {
  if (typeof value === "boolean") return value ? "1" : "0";
  return value instanceof Uint8Array ? value.toHex() : String(value);
}

function remainderOf(text: string, count: number): number {
  if (!/^[-+]?\d+$/.test(text)) {
    throw new SoleraError("badInput", `The Modulo partition function needs whole numbers, not '${text}'.`);
  }
  return Number(BigInt(text) % BigInt(count));
}

function refusal(subject: string, allowed: string): SoleraError {
  return new SoleraError("validation", `The ${subject} is not supported. Use ${allowed}.`);
}
