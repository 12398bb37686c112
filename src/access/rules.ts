// What each endpoint asks of its caller. An endpoint that is not listed here is for administrators alone.
import { TrieRouter } from "hono/router/trie-router";
import { tryDecode } from "hono/utils/url";
import { qualifiedName, withoutTypeSuffix } from "../catalog/names.ts";
import { type Action, type Caller, denied, hasAllTables, isAdministrator, requirePermission } from "./caller.ts";

/**
 * - `table`: the action on the table that the path names.
 * - `some`: the action. The endpoint itself keeps to the caller's tables, queries or cursors, or shows none.
 * - `all`: the action on every table.
 */
type Scope = "table" | "some" | "all";
type Rule = readonly [methods: string, action: Action, scope: Scope, paths: readonly string[]];

const TABLE_PATHS = ["/tables/:name/*", "/segments/:name/*", "/schemas/:name", "/tableConfigs/:name"];

/** The first row that matches applies. */
const RULES: readonly Rule[] = [
  ["GET POST", "READ", "some", ["/query", "/query/sql", "/sql"]],
  ["POST", "READ", "some", ["/solera.query.v1.QueryService/:method"]],
  ["POST", "READ", "some", ["/query/sql/validateSyntax", "/validateMultiStageQuery", "/query/tableNames"]],
  // Solera has neither, and Grafana's plugin has to see a 404 to know that.
  ["GET", "READ", "some", ["/mytables", "/timeseries/api/v1/query_range"]],
  ["GET DELETE", "READ", "some", ["/responseStore/*"]],
  ["GET", "READ", "some", ["/queries", "/uptime", "/start-time", "/version", "/cluster/info"]],
  ["DELETE", "READ", "some", ["/query/:id", "/query/:broker/:id", "/clientQuery/:id", "/clientQuery/:broker/:id"]],
  ["GET", "READ", "some", ["/tables", "/schemas", "/tableConfigs", "/databases", "/tables/livebrokers"]],
  ["GET", "READ", "some", ["/brokers/tables", "/brokers/tenants/*", "/v2/brokers/tables", "/v2/brokers/tenants/*"]],
  ["POST", "READ", "some", ["/tables/validate", "/schemas/validate"]],
  ["POST", "CREATE", "some", ["/tables", "/schemas", "/tableConfigs", "/ingestFromFile", "/ingestFromURI"]],
  ["GET", "READ", "table", [...TABLE_PATHS, "/brokers/tables/:name", "/v2/brokers/tables/:name"]],
  [
    "GET",
    "READ",
    "table",
    ["/debug/routingTable/:name", "/debug/timeBoundary/:name", "/debug/tables/queryQuota/:name"],
  ],
  ["PUT POST", "UPDATE", "table", TABLE_PATHS],
  ["DELETE", "DELETE", "table", TABLE_PATHS],
  [
    "GET",
    "READ",
    "all",
    ["/metrics", "/debug/nodes", "/instances/*", "/liveinstances", "/tenants/*", "/applicationQuotas/*"],
  ],
  ["GET", "READ", "all", ["/databases/:database/quotas", "/debug/databases/*", "/debug/applicationQuotas/*"]],
];

const router = new TrieRouter<Rule>();
for (const rule of RULES) {
  for (const method of rule[0].split(" ")) for (const path of rule[3]) router.add(method, path, rule);
}

/** Throws unless the caller may make the request. `path` is as the routes see it. */
export function authorize(caller: Caller, request: Request, path: string): void {
  if (isAdministrator(caller)) return;
  const [match] = router.match(request.method === "HEAD" ? "GET" : request.method, path)[0];
  if (!match) throw denied(caller, "some table or permission, and this request needs them all");
  const [[, action, scope], parameters] = match;
  if (!caller.actions.includes(action)) throw denied(caller, `the permission ${action}`);
  if (scope === "all" && !hasAllTables(caller)) throw denied(caller, `${action} on every table`);
  if (scope === "table") {
    const name = withoutTypeSuffix(tryDecode(String(parameters.name), decodeURIComponent));
    requirePermission(caller, action, qualifiedName(name, request.headers.get("database") || undefined));
  }
}
