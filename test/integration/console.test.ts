// The query console, used in headless Chromium as a person would use it.
import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import papa from "papaparse";
import { addDemoTables } from "../../src/cli/demo.ts";
import { eventually, numbersCsv, startTestNode, temporaryFolder } from "../support/client.ts";
import { launchBrowser, openPage } from "./browser.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
const ENDLESS = "SET timeoutMs = 600000; SELECT max(a.n * b.n + c.n) FROM numbers a, numbers b, numbers c";

const folders = [temporaryFolder(), temporaryFolder()];
const node = await startTestNode(folders[0], {}, addDemoTables);
const browser = await launchBrowser();
let page = null;
let faults = [];

beforeAll(async () => {
  await node.createTable("numbers", { n: "INT" });
  await node.upload("numbers", numbersCsv(20_000));
});

afterEach(async () => {
  await page.context().close();
  expect(faults).toEqual([]);
});

afterAll(async () => {
  await browser.close();
  await node.close();
  for (const folder of folders) rmSync(folder, { recursive: true });
});

async function open(url = node.controllerUrl, options = {}) {
  ({ page, faults } = await openPage(browser, url, options));
}

const click = (role, name) => page.getByRole(role, { name }).first().click();
const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const editor = () => page.getByRole("textbox", { name: "SQL" });
const cells = () => page.locator(".grid tbody td").allTextContents();

async function write(sql) {
  await editor().press("ControlOrMeta+a");
  await page.keyboard.insertText(sql);
}

/** Waits until the status says `status`. */
async function run(sql, status) {
  await write(sql);
  await editor().press("ControlOrMeta+Enter");
  await shows(".result-bar output", status);
}

async function drop(name, content) {
  await editor().evaluate(
    (target, file) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([file.content], file.name));
      target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    { name, content },
  );
}

async function download() {
  const [file] = await Promise.all([page.waitForEvent("download"), click("button", "Download")]);
  const { data } = papa.parse(readFileSync(await file.path(), "utf8"), { delimiter: ",", skipEmptyLines: true });
  return { name: file.suggestedFilename(), data };
}

test("a dropped file becomes a chart of a joined, windowed query", async () => {
  await open();
  await drop("my sales.csv", "day,product,sold\n2024-01-01,1,5\n2024-01-02,1,7\n2024-01-01,2,1\n");
  await click("button", "Create table");
  await shows("dialog output", "Loaded 3 rows into my_sales");
  await click("button", "Close");
  await run(
    `SELECT day, name, SUM(sold) OVER (PARTITION BY name ORDER BY day) AS so_far
     FROM my_sales JOIN demo_products ON id = product ORDER BY 2, 1`,
    "3 rows in",
  );
  await shows(".grid td", "Paper filters");
  expect((await cells()).slice(3, 6)).toEqual(["2024-01-02 00:00:00", "House blend", "12"]);
  await click("tab", "Chart");
  await page.locator(".chart canvas").waitFor();
  expect(await page.locator(".u-label").allTextContents()).toEqual(["day", "House blend", "Paper filters"]);
  await click("tab", "Plan");
  await shows(".stage.slowest", "scan my_sales");
  await shows(".mailbox", "3 rows");

  await drop("my_sales.csv", "day,product,sold\n2024-01-03,1,many\n");
  await click("button", "Add rows");
  await shows("dialog [role=alert]", "many");
  await page.keyboard.press("Escape");
  await click("link", "Tables");
  await click("link", "my_sales");
  await shows(".heading", "3 rows · 1 segment");
});

test("markup stays text everywhere, and so do formulas in a download", async () => {
  await open();
  await drop(`${MARKUP}.json`, JSON.stringify({ [MARKUP.replaceAll(" ", "/")]: 1 }));
  await shows("dialog h2", MARKUP);
  await click("button", "Create table");
  await page.locator("dialog").getByRole("button", { name: "Preview rows" }).click();
  await shows(".grid th", "<img/src");
  await run(
    `SELECT 'a' AS x, '${MARKUP}' AS "${MARKUP}", -1 AS "=y" UNION ALL SELECT 'b', '=1+1', 2 ORDER BY 1`,
    "2 rows in",
  );
  await shows(".grid th", MARKUP);
  await page.locator(".grid td", { hasText: MARKUP }).click();
  await shows(".inspector pre", MARKUP);
  expect((await download()).data).toEqual([
    ["x", MARKUP, "'=y"],
    ["a", MARKUP, "-1"],
    ["b", "'=1+1", "2"],
  ]);
  await click("tab", "Chart");
  await shows(".u-label", MARKUP);
  await run(`SELECT "${MARKUP}" FROM numbers`, "Failed");
  await shows("[role=alert]", MARKUP);
  await click("tab", "History");
  await shows(".item code", MARKUP);
  expect(await page.locator("img[src=x]").count()).toBe(0);
});

test("the editor completes names, underlines errors, and keeps history and links", async () => {
  await open(undefined, { permissions: ["clipboard-read", "clipboard-write"] });
  await shows("summary", "demo_orders");
  for (const [typed, offered] of [
    ["SELECT * FROM demo_o", "demo_orders"],
    ["SELECT * FROM demo_orders WHERE quan", "quantity"],
    ["SELECT * FROM demo_customers c WHERE c.ti", "tier"],
    ["SELECT distinctCountH", "distinctCountHLL"],
  ]) {
    await eventually(async () => {
      await write(typed);
      await editor().press("Control+Space");
      const option = page.locator(".cm-completionLabel", { hasText: offered }).first();
      return option.waitFor({ timeout: 1000 }).then(
        () => true,
        () => false,
      );
    });
  }
  await run("SELECT n,\n  nn FROM numbers", "Failed");
  expect(await page.locator(".cm-lintRange-error").textContent()).toBe("nn");

  await page.getByLabel("Use Multi-Stage Engine").uncheck();
  await run("SELECT n FROM numbers -- é & #", "10 rows in");
  await click("button", "Explain");
  await shows(".plan-text", "numbers");
  await click("button", "Copy link");
  await shows("button", "Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  page = await page.context().newPage();
  await page.goto(link);
  await shows(".cm-content", "SELECT n FROM numbers -- é & #");
  expect(await page.getByLabel("Use Multi-Stage Engine").isChecked()).toBe(false);
  await click("tab", "History");
  await click("button", "nn FROM numbers");
  await shows(".cm-content", "nn FROM numbers");
  expect(await page.getByLabel("Use Multi-Stage Engine").isChecked()).toBe(true);
});

test("the grid scrolls a million rows, and draws only those in view", async () => {
  await open(undefined, { permissions: ["clipboard-read"] });
  await run("SELECT a.n * 50 + b.n AS n FROM numbers a, numbers b WHERE b.n < 50 ORDER BY 1", "1,000,000 rows in");
  await page.getByRole("grid").press("End");
  await shows(".grid .selected", "999999");
  await page.getByRole("grid").press("ArrowUp");
  await shows(".grid .selected", "999998");
  await eventually(async () => {
    await page.keyboard.press("ControlOrMeta+c");
    return (await page.evaluate(() => navigator.clipboard.readText())) === "999998";
  });
  await page.locator(".grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight / 2));
  await shows(".grid td", /^(4999|5000)\d\d$/);
  expect((await cells()).length).toBeLessThan(40);
});

test("a partial result says so, and so does its download", async () => {
  await open();
  await run(
    "SET timeoutMs = 600000; SELECT a.n FROM numbers a, numbers b, numbers c WHERE (a.n * b.n + c.n) % 50 = 1",
    /Running · [1-9]/,
  );
  await click("button", "Cancel");
  await shows(".partial [role=alert]", /Partial result.*cancelled/);
  await eventually(async () => (await node.broker("GET /queries")).text === "{}");

  const limited = "SET maxRowsInJoin = 5; SET joinOverflowMode = 'BREAK';";
  await run(`${limited} SELECT a.n FROM numbers a JOIN numbers b ON a.n = b.n`, "rows in");
  await shows(".partial [role=alert]", /Partial result.*dropped rows/);
  expect((await download()).name).toBe("PARTIAL-result.csv");
});

test("every example runs", async () => {
  await open();
  await click("tab", "Examples");
  await page.locator(".item").first().waitFor();
  for (const example of await page.locator(".item").all()) {
    await run("SELECT nothing", "Failed");
    await example.click();
    await shows(".result-bar output", /^[1-9][\d,]* rows? in/);
  }
});

test("the cluster view shows nodes and gauges, and cancels a query", async () => {
  await open(`${node.controllerUrl}/#/cluster`, { colorScheme: "dark" });
  await shows("tr", /Server_localhost.*live.*0 B/);
  const reply = node.broker("POST /query", { sql: ENDLESS });
  await page.locator("tr", { hasText: "max(a.n" }).getByRole("button", { name: "Cancel" }).click();
  expect((await reply).body.exceptions).toMatchObject([{ errorCode: 503 }]);
  await click("button", "Light theme");
  await page.reload();
  await page.locator("html[data-theme=light]").waitFor();
});

test("a node with users asks for a sign-in", async () => {
  const users = "controller.admin.access.control.principals";
  const guarded = await startTestNode(folders[1], { [users]: "ana", [`${users}.ana.password`]: "sésame" });
  try {
    await open(`${guarded.controllerUrl}/#/query?sql=SELECT+7`);
    await page.getByLabel("User").fill("ana");
    await page.getByLabel("Password").fill("wrong");
    await click("button", "Sign in");
    await shows("[role=alert]", "not accepted");
    await page.getByLabel("Password").fill("sésame");
    await page.keyboard.press("Enter");
    await click("button", "Run");
    await shows(".grid td", "7");
    await click("button", "Sign out");
    await page.getByLabel("Password").waitFor();
  } finally {
    await guarded.close();
  }
});
