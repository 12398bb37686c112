// What all of Pinot's routes share: JSON bodies, their size limit, and the shape of a failure.
import { Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { admitAs, callerOf } from "../access/caller.ts";
import type { JsonObject } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import { log } from "../log/log.ts";
import type { Setting } from "../settings/define.ts";
import { startupSettings } from "../settings/node.ts";
import { pinotErrors } from "./error-codes.ts";

export class TooLarge extends Error {
  constructor(bytesMax: number, setting: Setting<number>) {
    super(`The body is larger than ${bytesMax} bytes. Raise ${setting.config} to send it.`);
  }
}

export function createRoutes(role: "broker" | "controller" | "server"): Hono {
  return new Hono({ strict: false })
    .notFound(({ req }) => failure(404, `This is the ${role}, which has no ${req.method} ${req.path}.`))
    .onError((error, { req }) => {
      if (error instanceof SoleraError) return failure(pinotErrors[error.code].status, error.message);
      if (error instanceof TooLarge) return failure(413, error.message);
      log.error({ role, method: req.method, path: req.path, stack: error.stack }, "A request failed.");
      return failure(500, error.message);
    });
}

export function failure(status: number, message: string): Response {
  return Response.json({ code: status, error: message }, { status });
}

export function limitBody(bytesMax: number): MiddlewareHandler {
  const { message } = new TooLarge(bytesMax, startupSettings.bodyBytesMax);
  const enforce = bodyLimit({ maxSize: bytesMax, onError: () => failure(413, message) });
  // The middleware opens the body as a stream, which costs a small query more than the rest of its routing.
  return (context, next) => {
    const declaredBytes = Number(context.req.header("content-length"));
    if (declaredBytes <= bytesMax) return next();
    const caller = callerOf(context.req.raw);
    return enforce(context, () => {
      // The middleware has put a copy in the request's place.
      admitAs(caller, context.req.raw);
      return next();
    });
  };
}

export function parseBody(text: string, subject: string, parse: (text: string) => unknown = JSON.parse): unknown {
  try {
    return parse(text);
  } catch (error) {
    throw new SoleraError("badInput", `${subject} is not JSON: ${(error as Error).message}.`);
  }
}

export function parseObject(text: string, subject: string, parse?: (text: string) => unknown): JsonObject {
  const value = parseBody(text, subject, parse);
  if (!isObject(value)) throw new SoleraError("badInput", `${subject} must be a JSON object.`);
  return value;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
