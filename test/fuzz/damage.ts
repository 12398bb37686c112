// Random damage to bytes and to plain data, and how many cases each fuzzer tries.
import { Random } from "../../bench/workloads/generate.ts";
import { any } from "../sql/fuzz/tables.ts";

const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 0);
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
export const TIMEOUT_MS = 120_000 * SCALE;

const WORDS = [0, 1, 2, 3, 4, 8, 13, 255, 8192, 8193, 2 ** 16, 2 ** 24, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
const ODD_VALUES = [null, undefined, "", "odd", true, -1, 0.5, 2 ** 31, 2 ** 53, [], {}];

/** Gives the faults that `attempt` finds, each with the seed that makes it again. */
export async function faultsIn(caseCount, attempt) {
  const faults = [];
  for (let seed = FIRST_SEED; seed < FIRST_SEED + caseCount * SCALE; seed++) {
    const fault = await attempt(new Random(`case ${seed}`), seed);
    if (fault) faults.push(`seed ${seed}: ${fault}`);
  }
  return faults;
}

/** Nothing for an error that tells the user what is wrong. */
export function faultOfError({ code, message }) {
  return code === undefined || code === "internal" || code === "timeout" ? message : undefined;
}

/** In place. Most changes are of an aligned word, and near the start, where counts and offsets are. */
export function damageBytes(random, bytes) {
  if (bytes.length < 4) return;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const position = any(random, [random.below(bytes.length - 3), random.skewed(bytes.length - 3)]);
  const word = position & ~3;
  any(random, [
    () => view.setUint8(position, bytes[position] ^ (1 << random.below(8))),
    () => view.setUint8(position, any(random, [0, 1, 0x80, 0xff])),
    () => view.setUint32(word, any(random, WORDS), true),
    () => view.setUint32(word, view.getUint32(word, true) + any(random, [1, -1, 8, -8]), true),
    () => bytes.subarray(position, position + random.skewed(64)).fill(any(random, [0, 0xff])),
  ])();
}

/** In place, it changes or removes one part: mostly to what another part of that name has. Says what it did. */
export function damageData(random, data) {
  const places = placesIn(data, "");
  if (places.length === 0) return "nothing";
  const { path, key, value, put } = any(random, places);
  const alike = places.filter((place) => place.key === key && place.value !== value);
  const other = () => structuredClone(any(random, alike.length > 0 ? alike : places).value);
  const near = () => {
    if (typeof value === "bigint") return value + any(random, [1n, -1n, 2n ** 40n, -(2n ** 40n)]);
    if (typeof value === "number") return any(random, [value + 1, value - 1, any(random, WORDS)]);
    if (Array.isArray(value)) return any(random, [value.slice(1), [...value, ...value], value.toReversed()]);
    return typeof value === "boolean" ? !value : other();
  };
  const changed = any(random, [other, near, near, () => structuredClone(any(random, ODD_VALUES))])();
  put(changed);
  return `${path} became ${Bun.inspect(changed, { compact: true }).slice(0, 100)}`;
}

function placesIn(data, path) {
  if (data === null || typeof data !== "object" || ArrayBuffer.isView(data)) return [];
  return [...(data instanceof Map ? data : Object.entries(data))].flatMap(([key, value]) => {
    const put = (changed) => (data instanceof Map ? data.set(key, changed) : Object.assign(data, { [key]: changed }));
    return [{ path: `${path}.${key}`, key, value, put }, ...placesIn(value, `${path}.${key}`)];
  });
}
