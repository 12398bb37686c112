// What every call between nodes must carry, and the check of it.
import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";

/** Raise it with any change to `proto/`, or to the plans, settings and batches that cross inside its messages. */
export const PROTOCOL_VERSION = "1";
const VERSION_HEADER = "solera-protocol";

/** Bytes that HTTP/2 lets be on their way. Mailboxes have their own credits, so this only has to keep a link busy. */
export const HTTP2_WINDOW_BYTES = 8 * 2 ** 20;

export const HTTP2_OPTIONS = {
  settings: { initialWindowSize: HTTP2_WINDOW_BYTES, maxFrameSize: 2 ** 20 },
  /** In MiB. Past it a session refuses new calls, and one large row can be most of it. */
  maxSessionMemory: 4096,
};

export const introduce: Interceptor = (next) => (request) => {
  request.header.set(VERSION_HEADER, PROTOCOL_VERSION);
  return next(request);
};

export const checkCaller: Interceptor = (next) => (request) => {
  const version = request.header.get(VERSION_HEADER) ?? "none";
  if (version !== PROTOCOL_VERSION) {
    const message = `The called node speaks protocol version ${PROTOCOL_VERSION} and its caller ${version}. Run the same release of Solera on both.`;
    throw new ConnectError(message, Code.FailedPrecondition);
  }
  return next(request);
};
