// Passes the controller's query endpoints on to a cluster's brokers, in the caller's name.
import { Hono } from "hono";
import { callerOf } from "../access/caller.ts";
import { vouchFor } from "../access/relayed.ts";
import { SERVICE_PATH } from "../api/routes.ts";
import { VALIDATION_PATHS } from "../broker/validation.ts";
import { DEFAULT_TENANT } from "../catalog/layout.ts";
import { SoleraError } from "../errors/errors.ts";
import { fetchPatiently } from "../platform/http-client.ts";
import { schemeOf, trustOf } from "../platform/tls.ts";
import type { StartupSettings } from "../settings/settings.ts";
import type { Instance, Instances } from "./instances.ts";
import { json } from "./replies.ts";

/** These are about one connection, or have been checked here against this controller's own address. */
const OWN_HEADERS = ["host", "origin", "connection", "content-length", "transfer-encoding", "sec-fetch-site"];

/** A frozen broker must not hold up a question that is put to all of them. */
const SURVEY_MS = 5000;

export function relayRoutes(instances: Instances, settings: StartupSettings): Hono {
  const survey = async (request: Request, path: string) => {
    const brokers = instances.brokers().filter(({ state }) => state !== "away");
    const asked = brokers.map(async (broker) => {
      const reply = await send(broker, settings, path, request, { signal: AbortSignal.timeout(SURVEY_MS) }).catch(
        () => undefined,
      );
      return reply ? [{ id: broker.id, reply }] : [];
    });
    return (await Promise.all(asked)).flat();
  };
  return new Hono()
    .on(["GET", "POST"], "/sql", ({ req }) => forward(instances, settings, req.raw, "/query/sql"))
    .on("POST", [SERVICE_PATH, ...VALIDATION_PATHS], ({ req }) => forward(instances, settings, req.raw, req.path))
    .get("/queries", async ({ req }) => {
      const answers = (await survey(req.raw, "/queries")).filter(({ reply }) => reply.ok);
      return json(
        Object.fromEntries(await Promise.all(answers.map(async ({ id, reply }) => [id, await reply.json()]))),
      );
    })
    .delete("/clientQuery/:id", async ({ req }) => {
      const answers = await survey(req.raw, cancellationPath(req.param("id"), true));
      const answer = answers.find(({ reply }) => reply.ok) ?? answers.at(0);
      if (!answer) throw noBroker();
      return answer.reply;
    })
    .delete("/:kind{query|clientQuery}/:broker/:id", ({ req }) => {
      const { kind, broker: brokerId, id } = req.param();
      const broker = instances.brokers().find((instance) => instance.id === brokerId);
      if (!broker) throw new SoleraError("notFound", `There is no broker ${brokerId}.`);
      return send(broker, settings, cancellationPath(id, kind === "clientQuery"), req.raw);
    });
}

/** To the first live broker that takes it, trying those of the default tenant first. The reply streams. */
export async function forward(
  instances: Instances,
  settings: StartupSettings,
  request: Request,
  path: string,
): Promise<Response> {
  const body = request.method === "POST" ? await request.arrayBuffer() : undefined;
  const ranked = instances
    .brokers()
    .filter(({ state }) => state === "live")
    .map((broker) => ({ broker, rank: Math.random() - Number(broker.tags.includes(`${DEFAULT_TENANT}_BROKER`)) }))
    .sort((left, right) => left.rank - right.rank);
  for (const [index, { broker }] of ranked.entries()) {
    const isLast = index === ranked.length - 1;
    try {
      const reply = await send(broker, settings, path + new URL(request.url).search, request, { body });
      if (reply.status !== 503 || isLast) return reply;
    } catch (error) {
      if (isLast || request.signal.aborted) throw error;
    }
  }
  throw noBroker();
}

export async function send(
  broker: Instance,
  settings: StartupSettings,
  path: string,
  request: Request,
  options: RequestInit = {},
): Promise<Response> {
  const { method, signal } = request;
  const headers = new Headers(request.headers);
  for (const name of OWN_HEADERS) headers.delete(name);
  vouchFor(callerOf(request), headers, settings.clusterSecret);
  headers.set("accept-encoding", "identity");
  try {
    const reply = await fetchPatiently(`${schemeOf(settings)}://${broker.host}:${broker.port}${path}`, {
      method,
      headers,
      signal,
      tls: trustOf(settings),
      ...options,
    });
    return new Response(reply.body, reply);
  } catch (error) {
    throw new SoleraError("unavailable", `${broker.id} cannot be reached: ${(error as Error).message}`);
  }
}

function cancellationPath(id: string, isClientId: boolean): string {
  return `/query/${encodeURIComponent(id)}?client=${isClientId}`;
}

function noBroker(): SoleraError {
  return new SoleraError("unavailable", "The cluster has no live broker.");
}
