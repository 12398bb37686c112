// Our errors as Connect's.
import { Code, ConnectError, type HandlerContext } from "@connectrpc/connect";
import { type ErrorCode, toErrorData } from "../errors/errors.ts";
import { pinotErrors } from "../pinot/error-codes.ts";
import { QueryErrorSchema } from "../rpc/generated/solera/query/v1/query_pb.ts";

const CODES: Readonly<Record<ErrorCode, Code>> = {
  badInput: Code.InvalidArgument,
  syntax: Code.InvalidArgument,
  validation: Code.InvalidArgument,
  unknownColumn: Code.InvalidArgument,
  execution: Code.InvalidArgument,
  unknownTable: Code.NotFound,
  disabledTable: Code.FailedPrecondition,
  notFound: Code.NotFound,
  unsupported: Code.Unimplemented,
  forbidden: Code.PermissionDenied,
  quota: Code.ResourceExhausted,
  resourceLimit: Code.ResourceExhausted,
  timeout: Code.DeadlineExceeded,
  cancelled: Code.Canceled,
  conflict: Code.Aborted,
  unavailable: Code.Unavailable,
  damagedSegment: Code.DataLoss,
  internal: Code.Internal,
};

export function toConnectError(error: unknown): ConnectError {
  const { code, message, details } = toErrorData(error);
  const value = { kind: code, pinotCode: pinotErrors[code].errorCode, span: details.describedSpan };
  return new ConnectError(message, CODES[code], undefined, [{ desc: QueryErrorSchema, value }]);
}

/** Connect hides the message of any error that is not its own. */
export function failing<Request, Response>(
  handle: (request: Request, context: HandlerContext) => Promise<Response>,
): typeof handle {
  return (request, context) => handle(request, context).catch((error) => Promise.reject(toConnectError(error)));
}
