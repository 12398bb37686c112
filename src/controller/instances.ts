// The nodes as the controller's endpoints show them: those of a cluster, or the three roles of one process.
import type { CatalogCopy } from "../catalog/copy.ts";
import { DEFAULT_TENANT } from "../catalog/layout.ts";
import { instanceId, type Member, membersOf, type Placement, placementsOf, stateOf } from "../catalog/members.ts";

export type Address = Readonly<{ host: string; port: number }>;
export type Instance = Pick<Member, "id" | "host" | "port" | "tags" | "state"> &
  Readonly<{ role: Member["role"] | "controller" }>;

export class Instances {
  private readonly controller: Instance;

  private constructor(
    private readonly catalog: CatalogCopy,
    controller: Address,
    /** The broker and the server of one process, which serve every table whatever its tenants. */
    private readonly own?: readonly [Instance, Instance],
  ) {
    this.controller = instance("Controller", controller, "controller");
  }

  static ofCluster(catalog: CatalogCopy, controller: Address): Instances {
    return new Instances(catalog, controller);
  }

  /** The server has no port of its own, and goes by the controller's. */
  static ofOneProcess(catalog: CatalogCopy, controller: Address, broker: Address): Instances {
    return new Instances(catalog, controller, [
      instance("Broker", broker, `${DEFAULT_TENANT}_BROKER`),
      instance("Server", controller, `${DEFAULT_TENANT}_OFFLINE`),
    ]);
  }

  all(): Instance[] {
    return [...(this.own ?? membersOf(this.catalog)), this.controller];
  }

  brokers(): Instance[] {
    return this.all().filter(({ role }) => role === "broker");
  }

  servers(): Instance[] {
    return this.all().filter(({ role }) => role === "server");
  }

  brokersOf(table: string): Instance[] {
    const { brokerTag } = this.catalog.table(table).config.layout.routing;
    return this.brokers().filter(({ tags }) => this.own || tags.includes(brokerTag));
  }

  /** The servers that should hold a segment's file, and those that serve it now. */
  holdersOf(table: string, fileName: string): Pick<Placement, "assigned" | "loaded"> {
    if (this.own) return { assigned: [this.own[1].id], loaded: [this.own[1].id] };
    const { assigned = [], loaded = [] } = placementsOf(this.catalog, table).get(fileName) ?? {};
    return { assigned, loaded: loaded.filter((id) => (stateOf(this.catalog, id) ?? "away") !== "away") };
  }
}

function instance(title: "Controller" | "Broker" | "Server", { host, port }: Address, tag: string): Instance {
  const role = title.toLowerCase() as Instance["role"];
  return { id: instanceId(title, host, port), role, host, port, tags: [tag], state: "live" };
}
