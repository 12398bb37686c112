// Endpoints through which clients find brokers, and operators see instances and tenants.
import { Hono, type HonoRequest } from "hono";
import type { Catalog } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import { json, typed } from "./replies.ts";
import { listedDatabase, tableIn, visibleTo } from "./request.ts";

export type Role = "Broker" | "Server" | "Controller";
export type Instance = Readonly<{ id: string; host: string; port: number; tags: readonly string[] }>;
export type Instances = Readonly<Record<Role, Instance>>;

const TENANT = "DefaultTenant";
const NO_PORT = -1;

/** The roles of one process. The server has no port of its own, and goes by the controller's. */
export function localInstances(brokerPort: number, controllerPort: number): Instances {
  const instance = (role: Role, port: number, ...tags: string[]): Instance => {
    return { id: `${role}_localhost_${port}`, host: "localhost", port, tags };
  };
  return {
    Broker: instance("Broker", brokerPort, `${TENANT}_BROKER`),
    Server: instance("Server", controllerPort, `${TENANT}_OFFLINE`),
    Controller: instance("Controller", controllerPort, "controller"),
  };
}

export function discoveryRoutes(catalog: Catalog, instances: Instances): Hono {
  const { Broker: broker, Server: server } = instances;
  const addresses = [{ host: broker.host, port: broker.port, instanceName: broker.id, grpcPort: NO_PORT }];
  const all = Object.values(instances);
  return new Hono()
    .route("/v2/brokers", brokerListings(catalog, addresses))
    .route("/brokers", brokerListings(catalog, [broker.id]))
    .get("/tables/livebrokers", ({ req }) => {
      const tables = visibleTo(req, catalog.tableNames(listedDatabase(req)));
      return json(Object.fromEntries(tables.map((table) => [typed(table), addresses])));
    })
    .on("GET", ["/instances", "/liveinstances"], ({ req }) => {
      const tag = req.query("tag");
      return json({ instances: all.filter(({ tags }) => !tag || tags.includes(tag)).map(({ id }) => id) });
    })
    .get("/instances/:id", ({ req }) => {
      const instance = all.find(({ id }) => id === req.param("id"));
      if (!instance) throw new SoleraError("notFound", `There is no instance ${req.param("id")}.`);
      return json(describeInstance(instance));
    })
    .get("/tenants", () => json({ SERVER_TENANTS: [TENANT], BROKER_TENANTS: [TENANT] }))
    .get("/tenants/:name", ({ req }) =>
      json({ ServerInstances: [server.id], BrokerInstances: [broker.id], tenantName: tenantIn(req) }),
    );
}

/** The two versions of this API differ only in how they describe a broker. */
function brokerListings(catalog: Catalog, online: readonly unknown[]): Hono {
  const brokers = (request: HonoRequest) => (request.query("state")?.toUpperCase() === "OFFLINE" ? [] : online);
  return new Hono()
    .get("/tables", ({ req }) => {
      const tables = visibleTo(req, catalog.tableNames(listedDatabase(req)));
      return json(Object.fromEntries(tables.map((table) => [table, brokers(req)])));
    })
    .get("/tables/:name", ({ req }) => {
      tableIn(catalog, req);
      return json(brokers(req));
    })
    .get("/tenants", ({ req }) => json({ [TENANT]: brokers(req) }))
    .get("/tenants/:name", ({ req }) => {
      tenantIn(req);
      return json(brokers(req));
    });
}

function tenantIn(request: HonoRequest): string {
  const name = request.param("name");
  if (name !== TENANT) throw new SoleraError("notFound", `There is no tenant ${name}; the only one is ${TENANT}.`);
  return name;
}

function describeInstance({ id, host, port, tags }: Instance): object {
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
    shutdownInProgress: false,
    systemResourceInfo: null,
  };
}
