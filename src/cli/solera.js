#!/usr/bin/env bun
// The package's `solera` command.
import { importEntry } from "../platform/installed.js";

await importEntry("cli/main");
