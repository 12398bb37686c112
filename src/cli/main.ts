#!/usr/bin/env bun
// The `solera` command. Each subcommand is imported when it runs, so that none waits for another's code.
import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { Role } from "../access/users.ts";
import { startupSettings } from "../settings/node.ts";
import { EXIT_USAGE, exitAfter } from "./exit.ts";

const { dataFolder, brokerPort, controllerPort } = startupSettings;

/** Credentials are not flags, which other users of a machine can read. */
const CREDENTIALS_HELP = `
Environment:
  SOLERA_USER, SOLERA_PASSWORD  Basic credentials
  SOLERA_TOKEN                  a Bearer token, in their place
  SOLERA_CA_FILE                PEM certificates to trust for https://`;

const FILES = "CSV, JSON, Parquet, Avro or Arrow: files, folders, patterns, s3:// addresses, or - for standard input";

const program = new Command("solera")
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError("Add --help to see the usage.")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_USAGE));

nodeCommand("start", "run the controller, the broker and the server in one process")
  .option("--data-dir <folder>", `where tables are kept (default: ${dataFolder.default})`)
  .option("--broker-port <port>", `port for queries (default: ${brokerPort.default})`)
  .option("--controller-port <port>", `port for tables and uploads (default: ${controllerPort.default})`)
  .addOption(threadsOption())
  .option("--demo", "add three sample tables, and show a query on them")
  .action((flags) => exitAfter(async (signal) => (await import("./start.ts")).start(flags, signal)));

roleCommand("controller", "run a cluster's controller, which keeps its tables and takes uploads")
  .option("--data-dir <folder>", `where tables are kept (default: ${dataFolder.default})`)
  .option("--catalog <url>", "a postgres:// address, to share the catalog with other controllers")
  .option("--store <location>", "a folder or s3://bucket/prefix for segments (default: in the data folder)");

memberCommand("broker", "run a broker, which answers queries").option(
  "--data-dir <folder>",
  `where it keeps what it writes (default: ${dataFolder.default})`,
);

memberCommand("server", "run a server, which holds segments and runs stages")
  .option("--data-dir <folder>", `where its copies of segments are kept (default: ${dataFolder.default})`)
  .option("--store <location>", "the controllers' store, to fetch from it directly");

program
  .command("load")
  .description("load files into a running Solera, inferring the schema of each new table")
  .argument("<file...>", FILES)
  .option("--table <name>", "the table for all the files (default: each file's name)")
  .option("--append", "add a file's rows even if it is already in the table")
  .addOption(new Option("--replace", "drop the table's rows in favour of these").conflicts("append"))
  .addOption(addressOption("controller", controllerPort.default))
  .addHelpText("after", CREDENTIALS_HELP)
  .addOption(readerOption())
  .addOption(schemaOption())
  .action((files, flags) => exitAfter(async (signal) => (await import("./load.ts")).load(files, flags, signal)));

const QUERY_SUMMARY = "ask a broker or, given files, run the query in this process with each file as a table";

askingCommand(
  program.command("query").description(QUERY_SUMMARY).argument("<sql>", "a query in the multi-stage dialect"),
).action((sql, files, flags) =>
  exitAfter(async (signal) => (await import("./query.ts")).query(sql, files, flags, signal)),
);

askingCommand(
  program.command("shell").description("type queries to a broker or, given files, with each file as a table"),
).action((files, flags) => exitAfter(async (signal) => (await import("./shell/shell.ts")).shell(files, flags, signal)));

await program.parseAsync();

function askingCommand(command: Command): Command {
  return command
    .argument("[file...]", FILES)
    .addOption(addressOption("broker", brokerPort.default))
    .addHelpText("after", CREDENTIALS_HELP)
    .addOption(
      new Option("--format <format>", "how to print the result").choices(["table", "csv", "json"]).default("table"),
    )
    .option("--verbatim", "in CSV, do not put ' before text that a spreadsheet would run as a formula")
    .addOption(readerOption())
    .addOption(schemaOption())
    .hook("preAction", () => {
      const hasFiles = command.processedArgs.at(-1).length > 0;
      const { option, schema } = command.opts();
      if (hasFiles && command.getOptionValueSource("broker") === "cli") {
        command.error("error: give either files or --broker, not both");
      }
      if (!hasFiles && (option || schema)) {
        command.error(`error: ${option ? "--option" : "--schema"} says how to read files, but none is given`);
      }
    });
}

function nodeCommand(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option("--host <address>", `where it listens (default: ${startupSettings.host.default})`)
    .option("--defaults <preset>", "pinot, for Pinot's guard and null defaults")
    .option("--config <file>", "a properties file of settings")
    .option("--set <key=value>", "a setting, which wins over the file; repeatable", collectPair);
}

function roleCommand(role: Role, description: string): Command {
  return nodeCommand(role, description)
    .option("--port <port>", `its HTTP port (default: ${startupSettings[`${role}Port`].default})`)
    .action((flags) =>
      exitAfter(async (signal) => (await import("./roles.ts")).runRole(role, flags, signal), { drains: true }),
    );
}

function memberCommand(role: Role, description: string): Command {
  const collect = (url: string, earlier: string[] = []) => [...earlier, url];
  return roleCommand(role, description)
    .option(
      "--controller <url>",
      `a controller; repeatable (default: ${startupSettings.controllerUrls.default})`,
      collect,
    )
    .option("--tags <list>", "its tags, with commas between (default: those of DefaultTenant)")
    .addOption(threadsOption());
}

function threadsOption(): Option {
  return new Option("--threads <count>", "threads that run queries (default: one for each core)");
}

function addressOption(role: string, port: number): Option {
  return new Option(`--${role} <url>`, `the ${role}'s address`)
    .default(`http://localhost:${port}`)
    .argParser((text) => {
      const url = URL.parse(text.includes("://") ? text : `http://${text}`);
      if (!url || !/^https?:$/.test(url.protocol)) throw new InvalidArgumentError("It must be an HTTP address.");
      return url.href.replace(/\/$/, "");
    });
}

function schemaOption(): Option {
  return new Option("--schema <schema>", "a Pinot schema file, or types such as zip=STRING,price=BIG_DECIMAL");
}

function readerOption(): Option {
  return new Option("--option <key=value>", "a reader option, such as delimiter=';'; repeatable").argParser(
    collectPair,
  );
}

function collectPair(text: string, earlier: [string, string][] = []): [string, string][] {
  const equals = text.indexOf("=");
  if (equals < 1) throw new InvalidArgumentError("It must be key=value.");
  return [...earlier, [text.slice(0, equals).trim(), text.slice(equals + 1)]];
}
