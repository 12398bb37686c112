// Opens pages in the Chromium that is on PATH, and notes whatever they do that a page should not.
import { chromium } from "playwright-core";

export function launchBrowser() {
  const executablePath = process.env.CHROMIUM ?? Bun.which("chromium");
  if (!executablePath) throw new Error("These tests need chromium on PATH, or its path in CHROMIUM.");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath, args });
}

/** `faults` gathers uncaught errors, breaches of the page's policy, dialogs, and requests to other origins. */
export async function openPage(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("console", (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  await page.goto(url);
  return { page, faults };
}
