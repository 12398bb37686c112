// The users that the settings declare, and which of them a request's credentials belong to.
import { createHash, timingSafeEqual } from "node:crypto";
import { qualifiedName, withoutTypeSuffix } from "../catalog/names.ts";
import { SoleraError } from "../errors/errors.ts";
import { accessSettings } from "../settings/access.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { ACTIONS, type Caller } from "./caller.ts";

export type Role = "broker" | "controller" | "server";
type Realm = "broker" | "controller";
type Credential = Readonly<{ digest: Uint8Array; caller: Caller }>;

export class Users {
  readonly #credentials: readonly Credential[];

  /** A role without users of its own takes the other list, so that securing one port never leaves another open. */
  constructor(role: Role, settings: StartupSettings) {
    const [ofBroker, ofController] = [credentialsOf("broker", settings), credentialsOf("controller", settings)];
    const [own, other] = role === "broker" ? [ofBroker, ofController] : [ofController, ofBroker];
    this.#credentials = own.length > 0 ? own : other;
  }

  get isEmpty(): boolean {
    return this.#credentials.length === 0;
  }

  /** Compares with every credential, so that the time taken says nothing about which names exist. */
  identify(authorization: string | null | undefined): Caller | undefined {
    const [, scheme = "", value = ""] = /^(\w+) +(\S+)$/.exec(authorization ?? "") ?? [];
    const kind = scheme.toLowerCase();
    const digest = digestOf(kind, kind === "basic" ? Buffer.from(value, "base64").toString() : value);
    return this.#credentials.filter((credential) => timingSafeEqual(credential.digest, digest))[0]?.caller;
  }
}

/** Without a secret, a cluster's nodes would take anyone for one of them, whatever its users may do. */
export function requireSecretWithUsers(role: Role, settings: StartupSettings): void {
  if (settings.clusterSecret || new Users(role, settings).isEmpty) return;
  throw invalid(`A cluster with users needs the same ${accessSettings.clusterSecret.config} on every node.`);
}

function credentialsOf(realm: Realm, settings: StartupSettings): Credential[] {
  const names = settings[`${realm}Users`];
  const prefix = accessSettings[`${realm}Users`].config;
  const described = [...settings[`${realm}Passwords`].keys(), ...settings[`${realm}Tokens`].keys()];
  for (const part of ["Tables", "ExcludedTables", "Permissions"] as const) {
    described.push(...settings[`${realm}${part}`].keys());
  }
  // A misspelt name would otherwise leave the user whom it meant without limits.
  const stranger = described.find((key) => !names.some((name) => name.toLowerCase() === key));
  if (stranger !== undefined)
    throw invalid(`There are settings for the user ${stranger}, whom ${prefix} does not list.`);
  if (settings[`${realm}AccessClass`] && names.length === 0) throw invalid(`Access control needs users in ${prefix}.`);
  if (new Set(names.map((name) => name.toLowerCase())).size < names.length) {
    throw invalid(`${prefix} lists a user twice.`);
  }
  const tokens = [...settings[`${realm}Tokens`].values()].filter(Boolean);
  if (new Set(tokens).size < tokens.length) throw invalid(`Two of the users in ${prefix} have the same token.`);

  return names.flatMap((name) => {
    const password = settings[`${realm}Passwords`].get(name.toLowerCase());
    const token = settings[`${realm}Tokens`].get(name.toLowerCase());
    if (!password && !token) throw invalid(`The user ${name} needs ${prefix}.${name}.password or .token.`);
    const caller = callerNamed(name, realm, settings);
    return [
      ...(password ? [{ digest: digestOf("basic", `${name}:${password}`), caller }] : []),
      ...(token ? [{ digest: digestOf("bearer", token), caller }] : []),
    ];
  });
}

function callerNamed(name: string, realm: Realm, settings: StartupSettings): Caller {
  const key = name.toLowerCase();
  const excluded = settings[`${realm}ExcludedTables`].get(key) ?? [];
  return {
    name,
    tables: (settings[`${realm}Tables`].get(key) ?? ["*"]).map(toPattern),
    excludedTables: excluded.map((table) => toPattern(table).toLowerCase()),
    actions: settings[`${realm}Permissions`].get(key) ?? (realm === "broker" ? ["READ"] : ACTIONS),
  };
}

function toPattern(written: string): string {
  if (/^([^*.]+\.)?\*$/.test(written)) return written;
  if (written.includes("*")) throw invalid(`A user's table must be a name, database.* or *, not '${written}'.`);
  return qualifiedName(withoutTypeSuffix(written));
}

function digestOf(scheme: string, secret: string): Uint8Array {
  return createHash("sha256").update(`${scheme} ${secret}`).digest();
}

function invalid(message: string): SoleraError {
  return new SoleraError("validation", message);
}
