// A real PostgreSQL and a real S3 server, on loopback, for one test. `.ci/run` shows how to install them.
import { chmodSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { CreateBucketCommand, ListObjectsV2Command, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { patiently, temporaryFolder } from "./client.ts";

const DEBIAN_POSTGRES = "/usr/lib/postgresql";
const S3PROXY = "org.gaul:s3proxy:4.1.0:jar:jar-with-dependencies";
const DOWNLOADS = join(homedir(), ".cache", "solera");

/** Has `url`, and can be stopped and started again. */
export async function startPostgres() {
  const folder = temporaryFolder();
  chmodSync(folder, 0o777);
  const data = join(folder, "data");
  const port = freePort();
  // PostgreSQL refuses to run as root.
  const asUser = process.getuid() === 0 ? ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] : [];
  const spawn = (name, ...flags) =>
    Bun.spawn([...asUser, postgresProgram(name), ...flags], { cwd: folder, stdout: "ignore", stderr: "ignore" });
  if ((await spawn("initdb", "-D", data, "-U", "solera", "-A", "trust", "-E", "UTF8", "--no-sync").exited) !== 0) {
    throw new Error("initdb failed.");
  }
  let server = null;
  const postgres = {
    url: `postgres://solera@127.0.0.1:${port}/postgres`,
    async start() {
      server = spawn("postgres", "-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-F");
      await patiently(async () => (await spawn("pg_isready", "-h", "127.0.0.1", "-p", String(port)).exited) === 0);
    },
    async stop() {
      server.kill("SIGINT");
      await server.exited;
    },
    async [Symbol.asyncDispose]() {
      await postgres.stop();
      rmSync(folder, { recursive: true });
    },
  };
  await postgres.start();
  return postgres;
}

/** Has the `endpoint` of a server with the bucket `segments`, and the `env` with which to reach it. */
export async function startS3() {
  const jar = await s3proxyJar();
  const folder = temporaryFolder();
  const endpoint = `http://127.0.0.1:${freePort()}`;
  const credentials = { accessKeyId: "test", secretAccessKey: "only-for-tests" };
  const properties = [
    `s3proxy.endpoint=${endpoint}`,
    "s3proxy.authorization=aws-v2-or-v4",
    `s3proxy.identity=${credentials.accessKeyId}`,
    `s3proxy.credential=${credentials.secretAccessKey}`,
    "jclouds.provider=transient-nio2",
  ];
  writeFileSync(join(folder, "s3proxy.properties"), properties.join("\n"));
  const command = ["java", "-XX:TieredStopAtLevel=1", "-jar", jar, "--properties", "s3proxy.properties"];
  const server = Bun.spawn(command, { cwd: folder, stdout: "ignore", stderr: "ignore" });
  const client = new S3Client({ endpoint, credentials, region: "us-east-1", forcePathStyle: true, maxAttempts: 1 });
  const s3 = {
    endpoint,
    env: {
      AWS_ACCESS_KEY_ID: credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_PROFILE: undefined,
      AWS_SESSION_TOKEN: undefined,
    },
    put: (Key, Body) => client.send(new PutObjectCommand({ Bucket: "segments", Key, Body })),
    async keys() {
      const { Contents = [] } = await client.send(new ListObjectsV2Command({ Bucket: "segments" }));
      return Contents.map(({ Key }) => Key);
    },
    async [Symbol.asyncDispose]() {
      server.kill("SIGKILL");
      await server.exited;
      rmSync(folder, { recursive: true });
    },
  };
  try {
    await patiently(() => client.send(new CreateBucketCommand({ Bucket: "segments" })).catch(() => Bun.sleep(100)));
  } catch (error) {
    await s3[Symbol.asyncDispose]();
    throw error;
  }
  return s3;
}

async function s3proxyJar() {
  const jar = join(DOWNLOADS, "s3proxy-4.1.0-jar-with-dependencies.jar");
  if (existsSync(jar)) return jar;
  await Bun.$`mvn --quiet --batch-mode dependency:copy -Dartifact=${S3PROXY} -DoutputDirectory=${DOWNLOADS}`;
  return jar;
}

/** Debian keeps them off the PATH. */
function postgresProgram(name) {
  const version = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).sort().at(-1) : undefined;
  return version ? join(DEBIAN_POSTGRES, version, "bin", name) : name;
}

export function freePort() {
  using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  return server.port;
}
