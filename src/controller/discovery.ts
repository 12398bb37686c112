// Endpoints through which clients find brokers, and operators see instances and tenants.
import { Hono, type HonoRequest } from "hono";
import type { Catalog } from "../catalog/catalog.ts";
import { withoutTypeSuffix } from "../catalog/names.ts";
import { SoleraError } from "../errors/errors.ts";
import type { Instance, Instances } from "./instances.ts";
import { json, typed } from "./replies.ts";
import { listedDatabase, tableIn, visibleTo } from "./request.ts";

const NO_PORT = -1;
const BROKER_TAG = /^(.+)_BROKER$/;
const SERVER_TAG = /^(.+)_(?:OFFLINE|REALTIME)$/;

export function discoveryRoutes(catalog: Catalog, instances: Instances): Hono {
  const listing = (request: HonoRequest, listed: readonly Instance[]) => {
    const tag = request.query("tag");
    return json({ instances: listed.filter(({ tags }) => !tag || tags.includes(tag)).map(idOf) });
  };
  const present = () => instances.all().filter(({ state }) => state !== "away");
  const tenants = (tag: RegExp) => tenantsOf(instances.all(), tag);
  return new Hono()
    .route("/v2/brokers", brokerListings(catalog, instances, addressOf))
    .route("/brokers", brokerListings(catalog, instances, idOf))
    .get("/tables/livebrokers", ({ req }) => {
      const tables = visibleTo(req, catalog.tableNames(listedDatabase(req)));
      const live = (table: string) => instances.brokersOf(table).filter(({ state }) => state === "live");
      return json(Object.fromEntries(tables.map((table) => [typed(table), live(table).map(addressOf)])));
    })
    .get("/instances", ({ req }) => listing(req, instances.all()))
    .get("/liveinstances", ({ req }) => listing(req, present()))
    .get("/instances/:id", ({ req }) => json(describeInstance(instanceIn(instances, req))))
    .get("/tenants", () =>
      json({ SERVER_TENANTS: [...tenants(SERVER_TAG).keys()], BROKER_TENANTS: [...tenants(BROKER_TAG).keys()] }),
    )
    .get("/tenants/:name", ({ req }) => {
      const tenantName = req.param("name");
      const [servers, brokers] = [SERVER_TAG, BROKER_TAG].map((tag) => tenants(tag).get(tenantName) ?? []);
      if (servers.length + brokers.length === 0) throw noTenant(tenantName);
      return json({ ServerInstances: servers.map(idOf), BrokerInstances: brokers.map(idOf), tenantName });
    });
}

export function instanceIn(instances: Instances, request: HonoRequest): Instance {
  const instance = instances.all().find(({ id }) => id === request.param("id"));
  if (!instance) throw new SoleraError("notFound", `There is no instance ${request.param("id")}.`);
  return instance;
}

/** The two versions of this API differ only in how they describe a broker. */
function brokerListings(catalog: Catalog, instances: Instances, describe: (broker: Instance) => unknown): Hono {
  // Only live ones unless others are asked for, since clients send their queries to whichever is listed.
  const listed = (request: HonoRequest, brokers: readonly Instance[]) => {
    const wantsLive = request.query("state")?.toUpperCase() !== "OFFLINE";
    return brokers.filter(({ state }) => (state === "live") === wantsLive).map(describe);
  };
  const tenants = () => tenantsOf(instances.brokers(), BROKER_TAG);
  return new Hono()
    .get("/tables", ({ req }) => {
      const tables = visibleTo(req, catalog.tableNames(listedDatabase(req)));
      const brokers = tables.map((table) => [withoutTypeSuffix(table), listed(req, instances.brokersOf(table))]);
      return json(Object.fromEntries(brokers));
    })
    .get("/tables/:name", ({ req }) => json(listed(req, instances.brokersOf(tableIn(catalog, req)))))
    .get("/tenants", ({ req }) =>
      json(Object.fromEntries(Array.from(tenants(), ([tenant, brokers]) => [tenant, listed(req, brokers)]))),
    )
    .get("/tenants/:name", ({ req }) => {
      const brokers = tenants().get(req.param("name"));
      if (!brokers) throw noTenant(req.param("name"));
      return json(listed(req, brokers));
    });
}

/** The instances of each tenant, whose name `tag` captures. */
function tenantsOf(instances: readonly Instance[], tag: RegExp): Map<string, Instance[]> {
  const tenantsFor = ({ tags }: Instance) => tags.flatMap((text) => tag.exec(text)?.[1] ?? []);
  const names = [...new Set(instances.flatMap(tenantsFor))].sort();
  return new Map(names.map((name) => [name, instances.filter((instance) => tenantsFor(instance).includes(name))]));
}

function noTenant(name: string): SoleraError {
  return new SoleraError("notFound", `There is no tenant ${name}.`);
}

function idOf({ id }: Instance): string {
  return id;
}

function addressOf({ id, host, port }: Instance): object {
  return { host, port, instanceName: id, grpcPort: NO_PORT };
}

function describeInstance({ id, host, port, tags, state }: Instance): object {
  return {
    instanceName: id,
    hostName: host,
    enabled: true,
    port: String(port),
    tags,
    pools: null,
    grpcPort: NO_PORT,
    adminPort: NO_PORT,
    queryServicePort: NO_PORT,
    queryMailboxPort: NO_PORT,
    shutdownInProgress: state === "draining",
    systemResourceInfo: null,
  };
}
