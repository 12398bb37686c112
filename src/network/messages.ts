// The engine's plain data, to and from the messages of proto/solera/stage.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { KeyFilter, MailboxRequest } from "../mailbox/protocol.ts";
import type {
  CommandSchema,
  EventSchema,
  OpenMailbox,
  OpenMailboxSchema,
} from "../rpc/generated/solera/stage/v1/stage_pb.ts";
import { seal, unseal } from "./sealed.ts";

export type OutgoingCommand = MessageInitShape<typeof CommandSchema>;
export type OutgoingEvent = MessageInitShape<typeof EventSchema>;

export function toOpenMailbox({
  key,
  filters,
  windowBytes,
}: MailboxRequest): MessageInitShape<typeof OpenMailboxSchema> {
  const encoded = filters.map(({ bitmap, ...filter }) => ({
    description: seal({ ...filter, bitmap: bitmap && { ...bitmap, bits: undefined } }),
    bits: bitmap?.bits,
  }));
  return { ...key, windowBytes, filters: encoded };
}

export function fromOpenMailbox(message: OpenMailbox): MailboxRequest {
  const { queryId, stageId, sender, receiver, windowBytes } = message;
  const filters = message.filters.map(({ description, bits }): KeyFilter => {
    const { bitmap, ...filter }: KeyFilter = unseal(description);
    return { ...filter, bitmap: bitmap && { ...bitmap, bits: detached(bits) } };
  });
  return { key: { queryId, stageId, sender, receiver }, filters, windowBytes };
}

/** A field's bytes are a view of their whole message. Unless they are nearly all of it, they get a buffer of their own. */
export function detached(bytes: Uint8Array): Uint8Array {
  return bytes.length > 0.9 * bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
}
