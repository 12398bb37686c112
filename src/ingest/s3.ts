// Files in S3, or in anything that speaks its API. Credentials come from where the AWS tools find them.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { GetObjectCommand, paginateListObjectsV2, type S3Client } from "@aws-sdk/client-s3";
import { createS3Client } from "../catalog/s3-store.ts";
import { SoleraError } from "../errors/errors.ts";
import { unreadable } from "./unreadable.ts";

export class S3Files implements Disposable {
  private readonly client: S3Client;

  /** An empty `endpoint` is Amazon's. */
  constructor(
    endpoint: string,
    private readonly abortSignal: AbortSignal,
  ) {
    this.client = createS3Client(endpoint);
  }

  /** The addresses of the objects that begin with `start`. */
  async list(start: string): Promise<string[]> {
    const { Bucket, Key: Prefix } = objectAt(start);
    const { client, abortSignal } = this;
    const addresses: string[] = [];
    try {
      for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket, Prefix }, { abortSignal })) {
        addresses.push(...Contents.map(({ Key }) => `s3://${Bucket}/${Key}`));
      }
      return addresses;
    } catch (error) {
      throw unreadable(start, error);
    }
  }

  async download(address: string, path: string, bytesMax = Number.POSITIVE_INFINITY): Promise<void> {
    const { abortSignal } = this;
    try {
      const { Body, ContentLength = 0 } = await this.client.send(new GetObjectCommand(objectAt(address)), {
        abortSignal,
      });
      if (ContentLength > bytesMax) throw new Error(`it is larger than an upload may be, ${bytesMax} bytes`);
      await pipeline(Body as AsyncIterable<Uint8Array>, createWriteStream(path, { mode: 0o600 }), {
        signal: abortSignal,
      });
    } catch (error) {
      throw unreadable(address, error);
    }
  }

  [Symbol.dispose](): void {
    this.client.destroy();
  }
}

function objectAt(address: string): Readonly<{ Bucket: string; Key: string }> {
  const [, Bucket, Key = ""] = /^s3:\/\/([\w.-]+)(?:\/(.*))?$/s.exec(address) ?? [];
  if (!Bucket) throw new SoleraError("badInput", `${address} is not an address such as s3://bucket/file.csv.`);
  return { Bucket, Key };
}
