// What a failed call says.
import { ConnectError } from "@connectrpc/connect";
import { QueryErrorSchema } from "../rpc/generated/solera/query/v1/query_pb.ts";

export type Failure = Readonly<{
  message: string;
  /** Such as `unknownColumn`. It is missing if the call did not get as far as the service. */
  kind?: string;
  pinotCode?: number;
  /** The text at fault, as offsets into the SQL. */
  span?: Readonly<{ start: number; end: number }>;
}>;

export function failureOf(thrown: unknown): Failure {
  const error = ConnectError.from(thrown);
  const [{ kind, pinotCode, span } = {}] = error.findDetails(QueryErrorSchema);
  return { message: error.rawMessage, kind, pinotCode, span: span && { start: span.start, end: span.end } };
}
