// Our error codes as Pinot's numbers and HTTP statuses.
import type { ErrorCode } from "../errors/errors.ts";

export type PinotError = Readonly<{
  errorCode: number;
  /** The status of a failed query, for clients that ask for one; and of any other failed request. */
  status: 400 | 403 | 404 | 408 | 409 | 429 | 500 | 503;
}>;

export const pinotErrors: Readonly<Record<ErrorCode, PinotError>> = {
  badInput: { errorCode: 100, status: 400 },
  syntax: { errorCode: 150, status: 400 },
  forbidden: { errorCode: 180, status: 403 },
  unknownTable: { errorCode: 190, status: 404 },
  notFound: { errorCode: 190, status: 404 },
  execution: { errorCode: 200, status: 500 },
  conflict: { errorCode: 200, status: 409 },
  damagedSegment: { errorCode: 235, status: 404 },
  resourceLimit: { errorCode: 245, status: 503 },
  timeout: { errorCode: 250, status: 408 },
  unavailable: { errorCode: 427, status: 503 },
  quota: { errorCode: 429, status: 429 },
  internal: { errorCode: 450, status: 500 },
  cancelled: { errorCode: 503, status: 503 },
  validation: { errorCode: 700, status: 400 },
  unknownColumn: { errorCode: 710, status: 400 },
  unsupported: { errorCode: 720, status: 400 },
};
