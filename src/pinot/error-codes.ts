// Our error codes as Pinot's numbers, names and HTTP statuses.
import type { ErrorCode } from "../errors/errors.ts";

type PinotError = Readonly<{
  errorCode: number;
  name: string;
  /** The status of a failed query, for clients that ask for one; and of any other failed request. */
  status: 400 | 403 | 404 | 408 | 409 | 429 | 500 | 503;
}>;

export const pinotErrors: Readonly<Record<ErrorCode, PinotError>> = {
  badInput: { errorCode: 100, name: "JSON_PARSING", status: 400 },
  syntax: { errorCode: 150, name: "SQL_PARSING", status: 400 },
  forbidden: { errorCode: 180, name: "ACCESS_DENIED", status: 403 },
  unknownTable: { errorCode: 190, name: "TABLE_DOES_NOT_EXIST", status: 404 },
  notFound: { errorCode: 190, name: "TABLE_DOES_NOT_EXIST", status: 404 },
  disabledTable: { errorCode: 191, name: "TABLE_IS_DISABLED", status: 404 },
  execution: { errorCode: 200, name: "QUERY_EXECUTION", status: 500 },
  conflict: { errorCode: 200, name: "QUERY_EXECUTION", status: 409 },
  damagedSegment: { errorCode: 235, name: "SERVER_SEGMENT_MISSING", status: 404 },
  resourceLimit: { errorCode: 245, name: "SERVER_RESOURCE_LIMIT_EXCEEDED", status: 503 },
  timeout: { errorCode: 250, name: "EXECUTION_TIMEOUT", status: 408 },
  unavailable: { errorCode: 427, name: "SERVER_NOT_RESPONDING", status: 503 },
  quota: { errorCode: 429, name: "TOO_MANY_REQUESTS", status: 429 },
  internal: { errorCode: 450, name: "INTERNAL", status: 500 },
  cancelled: { errorCode: 503, name: "QUERY_CANCELLATION", status: 503 },
  validation: { errorCode: 700, name: "QUERY_VALIDATION", status: 400 },
  unknownColumn: { errorCode: 710, name: "UNKNOWN_COLUMN", status: 400 },
  unsupported: { errorCode: 720, name: "QUERY_PLANNING", status: 400 },
};
