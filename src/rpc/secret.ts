// How a node shows that it belongs to the cluster.
import { createHash, timingSafeEqual } from "node:crypto";
import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";

export const SECRET_HEADER = "solera-secret";
export const WRONG_SECRET = "The two nodes do not have the same solera.cluster.secret.";

/** A digest has one length and fits a header, whatever the secret is. */
export function proofOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

/** A request with no proof counts as coming from a node that has no secret. */
export function hasProof(headers: Headers, proof: string): boolean {
  const given = Buffer.from(headers.get(SECRET_HEADER) ?? proofOf(""));
  return given.length === proof.length && timingSafeEqual(given, Buffer.from(proof));
}

export function showSecret(secret: string): Interceptor {
  const proof = proofOf(secret);
  return (next) => (request) => {
    request.header.set(SECRET_HEADER, proof);
    return next(request);
  };
}

export function checkSecret(secret: string): Interceptor {
  const proof = proofOf(secret);
  return (next) => (request) => {
    if (!hasProof(request.header, proof)) throw new ConnectError(WRONG_SECRET, Code.Unauthenticated);
    return next(request);
  };
}
