// The Connect API from outside: the examples of its manual, and a cluster behind a controller.
import { expect, test } from "bun:test";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tableFromIPC } from "apache-arrow";
import { $ } from "bun";
import { addDemoTables } from "../../src/cli/demo.ts";
import { Client } from "../../src/client/client.ts";
import { numbersCsv, startTestNode, temporaryFolder } from "../support/client.ts";
import { startCluster } from "../support/cluster.ts";
import { launchBrowser, openPage } from "./browser.ts";

const ROOT = join(import.meta.dirname, "../..");

test("the manual's examples run", async () => {
  const folder = temporaryFolder();
  const node = await startTestNode(join(folder, "data"), { "solera.broker.grpc.port": "0" }, addDemoTables);
  try {
    const manual = readFileSync(join(ROOT, "docs/connect-api.md"), "utf8")
      .replaceAll("localhost:8099", new URL(node.brokerUrl).host)
      .replaceAll("localhost:8010", new URL(node.grpcUrl).host);
    const blocksIn = (language) =>
      Array.from(manual.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs")), ([, code]) => code);

    const [script] = blocksIn("ts");
    writeFileSync(join(folder, "example.ts"), script.replace("solera/client", join(ROOT, "src/client/client.ts")));
    const promised = Array.from(script.matchAll(/; \/\/ (.*\n)/g), ([, line]) => line).join("");
    expect(await $`${process.execPath} example.ts`.cwd(folder).env({ NO_COLOR: "1" }).text()).toBe(promised);

    symlinkSync(join(ROOT, "proto"), join(folder, "proto"));
    const env = { ...process.env, PATH: `${join(ROOT, "node_modules/.bin")}:${process.env.PATH}` };
    const output = await $`sh -ec ${blocksIn("sh").join("")}`.cwd(folder).env(env).text();
    for (const text of ['"name":"demo_orders"', '"[[42]]"', "1,House blend,Coffee"]) expect(output).toContain(text);
    expect(tableFromIPC(readFileSync(join(folder, "orders.arrows"))).numRows).toBe(50_000);
  } finally {
    await node.close();
    rmSync(folder, { recursive: true });
  }
});

test("a cluster's servers encode the rows, and its console shows their stages and gauges", async () => {
  await using cluster = await startCluster({ servers: 2 });
  const { controllerUrl } = cluster.client;
  await cluster.createTable("numbers", { n: "INT" });
  await cluster.client.upload("numbers", numbersCsv(1000));
  const { rows } = await new Client({ url: controllerUrl }).query("SELECT n FROM numbers WHERE n % ? = 1", {
    parameters: [250],
  });
  expect(rows.map(({ n }) => n).sort((left, right) => left - right)).toEqual([1, 251, 501, 751]);
  const csv = await cluster.client.controller(
    "POST /sql",
    { sql: "SELECT n FROM numbers WHERE n = 999" },
    { accept: "text/csv" },
  );
  expect([csv.headers.get("content-type"), csv.text]).toEqual(["text/csv", "n\n999\n"]);

  // A second segment goes to the other server, so a join needs an exchange.
  await cluster.client.upload("numbers", numbersCsv(1000));
  await using browser = await launchBrowser();
  const sql = "SELECT a.n % 7, count(*) FROM numbers a JOIN numbers b ON a.n = b.n + 1 GROUP BY 1 ORDER BY 1";
  const { page, faults } = await openPage(browser, `${controllerUrl}/#/query?${new URLSearchParams({ sql })}`);
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByRole("tab", { name: "Plan" }).click();
  await page.locator(".stage", { hasText: "receive stage" }).first().waitFor();
  expect(await page.locator(".stage.slowest").count()).toBe(1);
  await page.getByRole("link", { name: "Cluster" }).click();
  for (const { id } of cluster.servers) await page.locator("tr", { hasText: id }).locator(".gauge").first().waitFor();
  expect(faults).toEqual([]);
});
