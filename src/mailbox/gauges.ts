// The bytes that this process holds in mailboxes. All are zero when no query runs.

export const mailboxGauges = {
  /** Written by stage workers and not yet sent on: Pinot's client direct memory. */
  outboundBytes: 0,
  /** Of those, the bytes that wait for earlier parts of an ordered result: Pinot's client heap memory. */
  reorderingBytes: 0,
  /** Arrived and not yet taken by a stage worker: Pinot's server direct memory. */
  inboundBytes: 0,
};
