// The stream config of a REALTIME table: which Kafka topic it reads, how, and when its segments are full.
import { SoleraError } from "../errors/errors.ts";
import { periodMs } from "../settings/define.ts";
import type { Properties } from "./properties.ts";

const KAFKA = "stream.kafka.";
const FLUSH = "realtime.segment.flush.threshold.";
const PROTOCOLS = ["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] as const;
const MECHANISMS = ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] as const;

export type Address = Readonly<{ host: string; port: number }>;

export type StartPoint = "smallest" | "largest" | Readonly<{ agoMs: number }> | Readonly<{ epochMs: number }>;

/** A segment is full once it reaches either size, or its span of time has passed. */
export type Thresholds = Readonly<{ rowCount: number; byteLength: number; spanMs: number }>;

export type CsvMessages = Readonly<{
  names: readonly string[];
  delimiter: string;
  multiValueDelimiter: string;
  nullStringValue?: string;
}>;

export type Security = Readonly<{
  tls?: Readonly<{ ca?: string; cert?: string; key?: string; passphrase?: string }>;
  sasl?: Readonly<{ mechanism: (typeof MECHANISMS)[number]; username: string; password: string }>;
}>;

export type StreamConfig = Readonly<{
  topic: string;
  brokers: readonly Address[];
  security: Security;
  startPoint: StartPoint;
  readsCommitted: boolean;
  /** Without it, messages are JSON. */
  csv?: CsvMessages;
  populatesMetadata: boolean;
  thresholds: Thresholds;
}>;

/** Pinot's. */
export const DEFAULT_THRESHOLDS: Thresholds = { rowCount: 5_000_000, byteLength: 200 * 2 ** 20, spanMs: 6 * 3_600_000 };

/** `ingestion` and `indexes` are the config's `ingestionConfig` and `tableIndexConfig`: either may hold the stream. */
export function readStreamConfig(ingestion: Properties, indexes: Properties): StreamConfig | undefined {
  const maps = [
    ...ingestion.object("streamIngestionConfig").objects("streamConfigMaps"),
    indexes.object("streamConfigs"),
  ];
  const [stream, another] = maps.filter(({ json }) => Object.keys(json).length > 0);
  if (!stream) return undefined;
  if (another) throw unsupported("More than one stream for a table");
  const type = stream.requiredText("streamType");
  if (type.toLowerCase() !== "kafka") throw unsupported(`The streamType ${type}`);
  stream.value(`${KAFKA}consumer.factory.class.name`);
  stream.acceptIf(`${KAFKA}consumer.type`, "lowlevel", "lowLevel", "LowLevel", "simple");
  const topic = stream.requiredText(`${KAFKA}topic.name`);
  if (!/^[\w.-]{1,249}$/.test(topic)) throw stream.invalid(`${topic} is not the name of a Kafka topic`);
  const isolation = stream.choice(keyOf(stream, "isolation.level"), ["READ_COMMITTED", "READ_UNCOMMITTED"]);
  return {
    topic,
    brokers: readBrokers(stream),
    security: readSecurity(stream),
    startPoint: readStartPoint(stream),
    readsCommitted: isolation === "READ_COMMITTED",
    csv: readDecoder(stream),
    populatesMetadata: stream.boolean(`${KAFKA}metadata.populate`) ?? false,
    thresholds: readThresholds(stream),
  };
}

/** A column that gets `expression` of each message, and `operation` of the rows that are rolled up into one. */
export type RollUp = Readonly<{ column: string; expression: string; operation: "sum" | "min" | "max" }>;

export function readRollUps(ingestion: Properties): RollUp[] {
  return ingestion.objects("aggregationConfigs").map((aggregation) => {
    const column = aggregation.requiredText("columnName");
    const text = aggregation.requiredText("aggregationFunction");
    if (/^\s*count\s*\(\s*\*\s*\)\s*$/i.test(text)) return { column, expression: "1", operation: "sum" };
    const [, name, expression] = /^\s*(sum|min|max)\s*\((.+)\)\s*$/is.exec(text) ?? [];
    if (!expression) throw unsupported(`The aggregationFunction ${text}`);
    return { column, expression: expression.trim(), operation: name.toLowerCase() as RollUp["operation"] };
  });
}

/** Pinot passes a property to Kafka's client with or without its own prefixes. */
function keyOf(stream: Properties, property: string): string {
  return [`${KAFKA}consumer.prop.${property}`, KAFKA + property].find((key) => key in stream.json) ?? property;
}

function readBrokers(stream: Properties): Address[] {
  const list = stream.requiredText(`${KAFKA}broker.list`);
  return list.split(",").map((written) => {
    const [, host, port] = /^\s*(?:\w+:\/\/)?\[?([\w.:-]+?)\]?:(\d{1,5})\s*$/.exec(written) ?? [];
    if (!host || Number(port) > 65_535)
      throw stream.invalid(`${KAFKA}broker.list must be host:port, with commas between`);
    return { host, port: Number(port) };
  });
}

function readSecurity(stream: Properties): Security {
  const text = (property: string) => stream.text(keyOf(stream, property)) || undefined;
  for (const store of ["ssl.truststore.location", "ssl.keystore.location"]) {
    if (!text(store)) continue;
    throw stream.invalid(
      `${store} names a file, which a table may not. Give PEM text in ssl.truststore.certificates, ` +
        "ssl.keystore.certificate.chain and ssl.keystore.key",
    );
  }
  const protocol = stream.choice(keyOf(stream, "security.protocol"), PROTOCOLS) ?? "PLAINTEXT";
  const readTls = () => ({
    ca: text("ssl.truststore.certificates"),
    cert: text("ssl.keystore.certificate.chain"),
    key: text("ssl.keystore.key"),
    passphrase: text("ssl.key.password"),
  });
  const readSasl = () => {
    const login = text("sasl.jaas.config") ?? "";
    const [username, password] = ["username", "password"].map((name) => loginOption(login, name));
    const mechanism = stream.choice(keyOf(stream, "sasl.mechanism"), MECHANISMS);
    if (mechanism && username && password) return { mechanism, username, password };
    throw stream.invalid(`${protocol} needs sasl.mechanism, and sasl.jaas.config with a username and a password`);
  };
  return {
    ...(protocol.endsWith("SSL") && { tls: readTls() }),
    ...(protocol.startsWith("SASL") && { sasl: readSasl() }),
  };
}

function loginOption(login: string, name: string): string | undefined {
  const options = login.matchAll(/\b(\w+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\s;]+))/g);
  const option = options.find(([, key]) => key === name);
  return (option?.[2] ?? option?.[3] ?? option?.[4])?.replace(/\\(.)/g, "$1");
}

function readStartPoint(stream: Properties): StartPoint {
  const key = keyOf(stream, "auto.offset.reset");
  const text = stream.text(key) || "largest";
  if (/^(smallest|earliest)$/i.test(text)) return "smallest";
  if (/^(largest|latest)$/i.test(text)) return "largest";
  const agoMs = periodMs(text);
  if (agoMs > 0) return { agoMs };
  if (/^\d{4}-.*T.*(Z|[+-]\d\d:?\d\d)$/.test(text) && Date.parse(text) >= 0) return { epochMs: Date.parse(text) };
  throw stream.invalid(`${key} must be smallest, largest, a period such as 2d, or a time such as 2026-03-14T00:00:00Z`);
}

function readDecoder(stream: Properties): CsvMessages | undefined {
  const decoder = stream.requiredText(`${KAFKA}decoder.class.name`);
  if (/\.(Kafka)?JSONMessageDecoder$/.test(decoder)) return undefined;
  if (!decoder.endsWith(".CSVMessageDecoder")) throw unsupported(`The decoder ${decoder}`);
  const prefix = `${KAFKA}decoder.prop.`;
  const character = (name: string, fallback: string) => {
    const text = stream.text(prefix + name)?.replace("\\t", "\t") ?? fallback;
    if (!/^[\t -~]$/.test(text)) throw stream.invalid(`${prefix}${name} must be one ASCII character`);
    return text;
  };
  const fileFormat = stream.choice(`${prefix}fileFormat`, ["DEFAULT", "EXCEL", "RFC4180", "TDF"]);
  const delimiter = character("delimiter", fileFormat === "TDF" ? "\t" : ",");
  const names = stream.requiredText(`${prefix}header`).split(delimiter);
  return {
    names: names.map((name) => name.trim()),
    delimiter,
    multiValueDelimiter: character("multiValueDelimiter", ";"),
    nullStringValue: stream.text(`${prefix}nullStringValue`),
  };
}

function readThresholds(stream: Properties): Thresholds {
  const read = (name: string, example: string, parse: (text: string) => number) => {
    const value = stream.value(FLUSH + name);
    if (value === undefined) return undefined;
    const amount = /^\d+$/.test(String(value)) ? Number(value) : parse(String(value));
    if (Number.isNaN(amount)) throw stream.invalid(`${FLUSH}${name} must be a value such as ${example}`);
    return amount || undefined;
  };
  const rows = (name: string) => read(name, "500000", () => Number.NaN);
  return {
    rowCount: rows("rows") ?? rows("size") ?? DEFAULT_THRESHOLDS.rowCount,
    byteLength: read("segment.size", "200M", byteLengthOf) ?? DEFAULT_THRESHOLDS.byteLength,
    spanMs: read("time", "6h", periodMs) ?? DEFAULT_THRESHOLDS.spanMs,
  };
}

function byteLengthOf(text: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?)\s*([KMGT]?)B?$/i.exec(text) ?? [];
  return Number(count) * 1024 ** (unit ? "KMGT".indexOf(unit.toUpperCase()) + 1 : 0);
}

function unsupported(feature: string): SoleraError {
  return new SoleraError("unsupported", `${feature} is not supported.`);
}
