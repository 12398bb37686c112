// A controller that passes a request on to a broker says whose it is, and the cluster's secret vouches for that.
import { hasProof, proofOf, SECRET_HEADER } from "../rpc/secret.ts";
import type { Caller } from "./caller.ts";

const CALLER_HEADER = "solera-caller";

export function vouchFor(caller: Caller, headers: Headers, secret: string): void {
  headers.set(SECRET_HEADER, proofOf(secret));
  headers.set(CALLER_HEADER, encodeURIComponent(JSON.stringify(caller)));
}

export function vouchedCaller(headers: Headers, secret: string): Caller | undefined {
  const encoded = secret && headers.get(CALLER_HEADER);
  return encoded && hasProof(headers, proofOf(secret)) ? JSON.parse(decodeURIComponent(encoded)) : undefined;
}
