// Serves the query console's page and its bundled files.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Hono } from "hono";
import { etag } from "hono/etag";
import { NONCE, secureHeaders } from "hono/secure-headers";
import { SoleraError } from "../errors/errors.ts";
import { CONSOLE_FOLDER } from "../platform/console-bundle.ts";

const CONTENT_TYPES: Readonly<Record<string, string>> = { js: "text/javascript", css: "text/css" };

const secured = secureHeaders({
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    // The editor writes a style sheet of its own.
    styleSrc: ["'self'", NONCE],
    connectSrc: ["'self'"],
    imgSrc: ["data:"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
});

export function consoleRoutes(): Hono {
  return new Hono()
    .get("/", secured, (context) => context.html(page(context.get("secureHeadersNonce") ?? "")))
    .get("/console/:name{main\\.(?:js|css)}", secured, etag(), async ({ req }) => {
      const name = req.param("name");
      const content = await readFile(join(CONSOLE_FOLDER, name)).catch(() => {
        throw new SoleraError("notFound", "The console is not built. Start Solera with `bun start`.");
      });
      const type = `${CONTENT_TYPES[name.split(".")[1]]}; charset=utf-8`;
      return new Response(content, { headers: { "Content-Type": type, "Cache-Control": "no-cache" } });
    });
}

/** Its addresses are relative, so that a proxy may put it under a path. */
function page(nonce: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Solera</title>
<link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24' fill='%23c2570c'%3E%3Ccircle cx='12' cy='7' r='5'/%3E%3Ccircle cx='6' cy='17' r='5'/%3E%3Ccircle cx='18' cy='17' r='5'/%3E%3C/svg%3E">
<link rel="stylesheet" href="console/main.css" nonce="${nonce}">
<script type="module" src="console/main.js"></script>
<body></body>
</html>
`;
}
