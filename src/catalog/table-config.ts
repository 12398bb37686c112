// Pinot's table configs. What Solera follows is read, what would change answers is refused, and tuning is reported.
import { isNumeric } from "../columns/classes.ts";
import { SoleraError } from "../errors/errors.ts";
import { readSetting } from "../settings/define.ts";
import { operationsSettings } from "../settings/operations.ts";
import type { Indexes } from "../storage/format.ts";
import { readIndexes } from "./indexing.ts";
import { isJsonObject, type JsonObject } from "./json.ts";
import { DEFAULT_TENANT, readLayout, type TableLayout } from "./layout.ts";
import { checkedName, realtimeName, withoutTypeSuffix } from "./names.ts";
import { isEmpty, Properties } from "./properties.ts";
import type { Schema } from "./schema.ts";
import { type RollUp, readRollUps, readStreamConfig, type StreamConfig } from "./stream-config.ts";

const TUNING_LISTS = ["noDictionaryColumns", "jsonIndexColumns"];
const UNIT_MS = { MILLISECONDS: 1, SECONDS: 1000, MINUTES: 60_000, HOURS: 3_600_000, DAYS: 86_400_000 };
const JSON_COLLECTIONS = ["NONE", "NON_PRIMITIVE", "ALL"] as const;

export type Flattening = Readonly<{
  fieldsToUnnest: readonly string[];
  delimiter: string;
  collectionsToJson: (typeof JSON_COLLECTIONS)[number];
  prefixesToRename: readonly (readonly [string, string])[];
}>;

/** A field that is computed for each record: before flattening if `isEarly`, else after. */
export type Enrichment = Readonly<{ column: string; expression: string; isEarly: boolean }>;

export type TimeColumn = Readonly<{ column: string; format: string }>;

/** What happens to a record between a file and a segment. */
export type Ingestion = Readonly<{
  flattening?: Flattening;
  enrichments: readonly Enrichment[];
  transforms: readonly Readonly<{ column: string; expression: string }>[];
  /** Their expressions are among the transforms. */
  rollUps?: readonly RollUp[];
  /** Rows for which it is true are dropped. */
  filter?: string;
  continueOnError: boolean;
}>;

export type TableConfig = Readonly<{
  name: string;
  isDimension: boolean;
  queriesPerSecondMax?: number;
  layout: TableLayout;
  ingestion: Ingestion;
  /** Of a REALTIME table. */
  stream?: StreamConfig;
  isPushedHourly: boolean;
  indexes: Indexes;
  timeColumn?: string;
  /** The unit of a time column that declares no format. */
  timeType?: string;
  /** How long after its last time a segment is kept. Without it, for ever. */
  retentionMs?: number;
  /** The columns that it mentions. */
  columns: readonly string[];
  json: JsonObject;
  unrecognizedProperties: JsonObject;
}>;

export function readTableConfig(json: unknown, database?: string): TableConfig {
  const config = new Properties(json, "table config");
  const writtenName = config.requiredText("tableName");
  const name = checkedName(withoutTypeSuffix(writtenName), database);
  config.requiredText("tableType");
  const type = config.choice("tableType", ["OFFLINE", "REALTIME"]) ?? "OFFLINE";
  const isRealtime = type === "REALTIME";
  if (writtenName !== withoutTypeSuffix(writtenName) && !writtenName.endsWith(type)) {
    throw config.invalid(`${writtenName} cannot have the tableType ${type}`);
  }
  refuseIf(isOn(config.value("upsertConfig"), "mode", "NONE"), "Upsert (upsertConfig)");
  refuseIf(isOn(config.value("dedupConfig"), "dedupEnabled", "FALSE"), "Deduplication (dedupConfig)");
  const dimension = config.object("dimensionTableConfig");
  refuseIf(dimension.boolean("errorOnDuplicatePrimaryKey"), "dimensionTableConfig.errorOnDuplicatePrimaryKey");
  config.value("metadata");

  const segments = config.object("segmentsConfig");
  const timeColumn = segments.text("timeColumnName");
  segments.acceptIf("schemaName", name);
  const indexes = config.object("tableIndexConfig");
  indexes.acceptIf("loadMode", "MMAP");
  indexes.acceptIf("nullHandlingEnabled", "true");
  const indexed = readIndexes(config, indexes);
  const tuned = TUNING_LISTS.flatMap((list) => indexes.json[list] ?? []).map(String);

  const isDimension = config.boolean("isDimTable") ?? false;
  const ingestionConfig = config.object("ingestionConfig");
  const ingestion = readIngestion(ingestionConfig, isRealtime);
  const stream = isRealtime ? readStreamConfig(ingestionConfig, indexes) : undefined;
  if (isRealtime && !stream) throw config.invalid("a REALTIME table needs streamConfigMaps or streamConfigs");
  const batch = ingestionConfig.object("batchIngestionConfig");
  const pushFrequency = batch.text("segmentIngestionFrequency") ?? segments.text("segmentPushFrequency");
  const layout = readLayout(config, segments, indexes, type);
  const { replication = (isRealtime && segments.json.replicasPerPartition) || "1" } = segments.json;
  return {
    name: isRealtime ? realtimeName(name) : name,
    isDimension,
    queriesPerSecondMax: readQuota(config.object("quota")),
    layout,
    ingestion,
    stream,
    isPushedHourly: pushFrequency?.toUpperCase() === "HOURLY",
    indexes: indexed,
    timeColumn,
    timeType: segments.text("timeType"),
    retentionMs: readRetention(segments, batch),
    columns: [timeColumn || [], layout.partitioning?.column ?? [], [...indexed.keys()], tuned].flat(),
    json: {
      ...config.json,
      tableName: `${name}_${type}`,
      tableType: type,
      segmentsConfig: { ...segments.json, replication: String(replication) },
      tenants: { broker: DEFAULT_TENANT, server: DEFAULT_TENANT, ...(config.json.tenants as JsonObject) },
      tableIndexConfig: indexes.json,
      metadata: config.json.metadata ?? {},
      isDimTable: isDimension,
    },
    unrecognizedProperties: config.unrecognized(),
  };
}

export function checkAgainstSchema(config: TableConfig, schema: Schema): void {
  const names = new Set(schema.fields.map(({ name }) => name));
  const unknown = config.columns.find((column) => !names.has(column));
  if (unknown !== undefined) {
    throw new SoleraError(
      "badInput",
      `The config of ${config.name} names the column ${unknown}, which its schema lacks.`,
    );
  }
  if (config.retentionMs !== undefined && !timeColumnOf(config, schema)) {
    throw new SoleraError("badInput", `Retention needs ${config.timeColumn} to be a TIMESTAMP, or to have a format.`);
  }
  for (const { column } of config.ingestion.rollUps ?? []) {
    if (!schema.fields.some(({ name, type }) => name === column && isNumeric(type))) {
      throw new SoleraError("badInput", `aggregationConfigs needs ${column} to be a column of single numbers.`);
    }
  }
  if (config.isDimension && schema.primaryKey.length === 0) {
    throw new SoleraError("badInput", `The dimension table ${config.name} needs primaryKeyColumns in its schema.`);
  }
}

/** A multi-value cell is stored whole, so an index of it would not find its elements. */
export function indexesOf({ indexes }: TableConfig, { fields }: Schema): Indexes {
  const single = fields.filter(({ type }) => type.name !== "ARRAY" && type.name !== "MAP").map(({ name }) => name);
  return new Map([...indexes].filter(([column]) => single.includes(column)));
}

/** Nothing unless the config names one, and it is known how its values count time. */
export function timeColumnOf({ timeColumn, timeType }: TableConfig, { fields }: Schema): TimeColumn | undefined {
  const field = fields.find(({ name }) => name === timeColumn);
  const format =
    field?.type.name === "TIMESTAMP" ? "TIMESTAMP" : (field?.timeFormat ?? (timeType && `1:${timeType}:EPOCH`));
  return field && format ? { column: field.name, format } : undefined;
}

/** As in Pinot, a REFRESH table keeps all its rows. A setting that has no effect is left unrecognized. */
function readRetention(segments: Properties, batch: Properties): number | undefined {
  const types = ["APPEND", "REFRESH"] as const;
  const pushType = segments.choice("segmentPushType", types);
  const isRefreshed = (batch.choice("segmentIngestionType", types) ?? pushType) === "REFRESH";
  const { timeColumnName, retentionTimeUnit, retentionTimeValue } = segments.json;
  if (isRefreshed || !timeColumnName || !retentionTimeUnit || !(Number(retentionTimeValue) > 0)) return undefined;
  const unit = segments.choice("retentionTimeUnit", Object.keys(UNIT_MS) as (keyof typeof UNIT_MS)[]);
  return unit && UNIT_MS[unit] * (segments.count("retentionTimeValue") as number);
}

function readEnricher(enricher: Properties): Enrichment[] {
  const type = enricher.requiredText("enricherType");
  refuseIf(type !== "generateColumn", `The enricherType ${type}`);
  const isEarly = enricher.boolean("preComplexTypeTransform") ?? false;
  const functions = enricher.object("properties").object("fieldToFunctionMap");
  return Object.keys(functions.json).map((column) => ({ column, expression: functions.requiredText(column), isEarly }));
}

function readQuota(quota: Properties): number | undefined {
  const given = quota.value("maxQueriesPerSecond");
  if (given === undefined) return undefined;
  return readSetting(operationsSettings.databaseQuota, "quota.maxQueriesPerSecond", String(given));
}

function readIngestion(ingestion: Properties, isRealtime: boolean): Ingestion {
  const conforming = "schemaConformingTransformerConfig";
  refuseIf(!isEmpty(ingestion.value(conforming)), `ingestionConfig.${conforming}`);
  for (const key of isRealtime ? [] : ["aggregationConfigs", "streamIngestionConfig"]) {
    refuseIf(!isEmpty(ingestion.value(key)), `In an OFFLINE table, ingestionConfig.${key}`);
  }
  const enrichments = ingestion.objects("enrichmentConfigs").flatMap(readEnricher);
  const transforms = ingestion.objects("transformConfigs").map((transform) => ({
    column: transform.requiredText("columnName"),
    expression: transform.requiredText("transformFunction"),
  }));
  const rollUps = readRollUps(ingestion);
  transforms.push(...rollUps.filter(({ column, expression }) => expression !== column));
  if (new Set(transforms.map(({ column }) => column)).size < transforms.length) {
    throw ingestion.invalid("two transforms have the same columnName");
  }
  const filter = ingestion.object("filterConfig").text("filterFunction");
  const expressions = [filter ?? "", ...[...transforms, ...enrichments].map(({ expression }) => expression)];
  refuseIf(
    expressions.some((expression) => /^\s*groovy\s*\(/i.test(expression)),
    "Groovy in a transform or filter",
  );
  const isComplex = ingestion.value("complexTypeConfig") !== undefined;
  return {
    flattening: isComplex ? readFlattening(ingestion.object("complexTypeConfig")) : undefined,
    enrichments,
    transforms,
    rollUps,
    filter,
    continueOnError: ingestion.boolean("continueOnError") ?? false,
  };
}

function readFlattening(complex: Properties): Flattening {
  const prefixes = complex.object("prefixesToRename");
  return {
    fieldsToUnnest: complex.texts("fieldsToUnnest") ?? [],
    delimiter: complex.text("delimiter") ?? ".",
    collectionsToJson: complex.choice("collectionNotUnnestedToJson", JSON_COLLECTIONS) ?? "NON_PRIMITIVE",
    prefixesToRename: Object.keys(prefixes.json).map((prefix) => [prefix, prefixes.text(prefix) ?? ""]),
  };
}

/** A section that is there is on, unless its `key` says `off`. */
function isOn(section: unknown, key: string, off: string): boolean {
  return isJsonObject(section) && String(section[key]).toUpperCase() !== off;
}

function refuseIf(isAsked: boolean | undefined, feature: string): void {
  if (isAsked) throw new SoleraError("unsupported", `${feature} is not supported.`);
}
