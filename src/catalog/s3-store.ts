// Segments in a bucket of S3, or of anything that speaks its API.
import { readFile } from "node:fs/promises";
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadBucketCommand,
  PutObjectCommand,
  S3Client,
  type S3ServiceException,
} from "@aws-sdk/client-s3";
import { SoleraError } from "../errors/errors.ts";
import type { Chunks, SegmentStore } from "./segment-store.ts";

export class S3Store implements SegmentStore {
  private readonly client: S3Client;
  private readonly bucket: string;
  private readonly prefix: readonly string[];

  private constructor(location: string, endpoint: string) {
    [this.bucket = "", ...this.prefix] = location.slice("s3://".length).split("/").filter(Boolean);
    this.client = createS3Client(endpoint);
  }

  /** Credentials come from where the AWS tools find them. */
  static async open(location: string, endpoint: string): Promise<S3Store> {
    const store = new S3Store(location, endpoint);
    await store.explained(store.client.send(new HeadBucketCommand({ Bucket: store.bucket })));
    return store;
  }

  get location(): string {
    return `s3://${[this.bucket, ...this.prefix].join("/")}`;
  }

  async put(fileName: string, path: string): Promise<void> {
    // In memory, since the client can try again only with a body that it can read twice.
    const command = new PutObjectCommand({ ...this.objectOf(fileName), Body: await readFile(path) });
    await this.explained(this.client.send(command));
  }

  async *read(fileName: string, abortSignal: AbortSignal): Chunks {
    const command = new GetObjectCommand(this.objectOf(fileName));
    const { Body } = await this.explained(this.client.send(command, { abortSignal }));
    yield* Body as Chunks;
  }

  async remove(fileName: string): Promise<void> {
    await this.explained(this.client.send(new DeleteObjectCommand(this.objectOf(fileName))));
  }

  private objectOf(fileName: string): Readonly<{ Bucket: string; Key: string }> {
    return { Bucket: this.bucket, Key: [...this.prefix, fileName].join("/") };
  }

  private explained<Result>(call: Promise<Result>): Promise<Result> {
    return call.catch(({ name, message, $metadata }: Error & Partial<S3ServiceException>) => {
      // The reply to a HEAD request has no body, so its status is all that tells a wrong key from a wrong region.
      const status = $metadata?.httpStatusCode ? ` (HTTP ${$metadata.httpStatusCode})` : "";
      throw new SoleraError("unavailable", `The store ${this.location} cannot be used: ${name}: ${message}${status}`);
    });
  }
}

/** An empty `endpoint` is Amazon's. */
export function createS3Client(endpoint: string): S3Client {
  return new S3Client({
    region: process.env.AWS_REGION || "us-east-1",
    ...(endpoint && { endpoint, forcePathStyle: true }),
    requestHandler: { connectionTimeout: 5000, socketTimeout: 60_000 },
    // Not every S3 server takes the newer checksums, and each file has its own in the catalog.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
  });
}
