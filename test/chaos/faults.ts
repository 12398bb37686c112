// The faults. Each picks a `victim`, and gives a `name`, a way to `strike` and a way to `heal`.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { any } from "../sql/fuzz/tables.ts";
import { AILMENTS } from "../support/proxy.ts";
import { anyByWeight } from "../support/runs.ts";

function killed({ nodes }, random) {
  const node = any(random, nodes);
  const signal = any(random, ["SIGKILL", "SIGKILL", "SIGTERM"]);
  return { victim: node.name, name: signal, strike: () => node.stop(signal), heal: () => node.start() };
}

function paused({ nodes }, random) {
  const node = any(random, nodes);
  return {
    victim: node.name,
    name: "paused",
    strike: () => node.signal("SIGSTOP"),
    heal: () => node.signal("SIGCONT"),
  };
}

/** The connections between two ends, or all of one end's. */
function disconnected({ wires }, random) {
  const end = any(random, [...new Set(wires.flatMap(({ from, to }) => [from, to]))]);
  const own = wires.filter(({ from, to }) => from === end || to === end);
  const ailing = random.below(2) === 0 ? own : [any(random, own)];
  const ailment = any(random, AILMENTS);
  const suffer = (state) => {
    for (const { proxy } of ailing) proxy.suffer(state);
  };
  return {
    victim: end,
    name: `${ailment}: ${ailing.map(({ from, to }) => `${from} to ${to}`).join(", ")}`,
    strike: () => suffer(ailment),
    heal: () => suffer(undefined),
  };
}

/** A limit on the size of the process's files, so that some writes fail, and some stop part of the way. */
function diskFull({ cluster }, random) {
  const node = any(random, [...cluster.controllers, ...cluster.controllers, ...cluster.servers]);
  const bytesMax = any(random, [0, 100, 1000, 4000, 20_000]);
  const limit = (bytes) => Bun.$`prlimit --pid ${node.pid} --fsize=${bytes}:`;
  return {
    victim: node.name,
    name: `disk full at ${bytesMax} bytes`,
    strike: () => limit(bytesMax),
    heal: () => limit("unlimited"),
  };
}

const DAMAGES = {
  "with a byte changed": (path, random) => {
    const bytes = readFileSync(path);
    bytes[random.below(bytes.length)] ^= 1 << random.below(8);
    replace(path, bytes);
  },
  "cut short": (path, random) => {
    const bytes = readFileSync(path);
    replace(path, bytes.subarray(0, random.below(bytes.length)));
  },
  "overwritten by others": (path, random, all) => replace(path, readFileSync(any(random, all))),
  deleted: (path) => rmSync(path),
};

/** A server that has a file open goes on reading what it had, so it is restarted to meet the damage. */
function damaged({ cluster }, random) {
  const server = any(random, cluster.servers);
  const [name, damage] = any(random, Object.entries(DAMAGES));
  const strike = async () => {
    await server.stop("SIGKILL");
    const paths = segmentsIn(join(server.folder, "replicas"));
    for (const path of paths.filter(() => random.below(2) === 0)) damage(path, random, paths);
  };
  return { victim: server.name, name: `segments ${name}`, strike, heal: () => server.start() };
}

/** A server with an empty disk must refuse the store's damaged files, until they are restored. */
function storeDamaged({ cluster, storeFolder }, random) {
  if (!storeFolder) return undefined;
  const server = any(random, cluster.servers);
  const originals = new Map();
  let starting = null;
  const strike = async () => {
    await server.stop("SIGKILL");
    rmSync(server.folder, { recursive: true });
    for (const path of segmentsIn(storeFolder).filter(() => random.below(3) === 0)) {
      unlessRemoved(() => {
        originals.set(path, readFileSync(path));
        DAMAGES["with a byte changed"](path, random);
      });
    }
    starting = server.start();
  };
  const heal = () => {
    for (const [path, bytes] of originals) if (existsSync(path)) replace(path, bytes);
    return starting;
  };
  return { victim: server.name, name: "disk emptied, and the store damaged", strike, heal };
}

function postgresStopped({ postgres }) {
  return postgres && { victim: "PostgreSQL", name: "stopped", strike: postgres.stop, heal: postgres.start };
}

function kafkaKilled({ kafka }) {
  return { victim: "Kafka", name: "SIGKILL", strike: () => kafka.stop("SIGKILL"), heal: kafka.start };
}

/** With their weights. Kafka takes long to start. */
export const FAULTS = new Map([
  [killed, 14],
  [paused, 8],
  [disconnected, 20],
  [diskFull, 7],
  [damaged, 6],
  [storeDamaged, 2],
  [postgresStopped, 2],
  [kafkaKilled, 1],
]);

export function anyFault(world, random) {
  return anyByWeight(random, FAULTS)(world, random) ?? anyFault(world, random);
}

function segmentsIn(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith(".segment"));
  return names.map((name) => join(folder, name));
}

function replace(path, bytes) {
  writeFileSync(`${path}.new`, bytes);
  renameSync(`${path}.new`, path);
}

/** Merging goes on meanwhile, and removes files. */
function unlessRemoved(work) {
  try {
    work();
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
  }
}
