// Keeps secrets out of replies and logs.
import { SoleraError } from "../errors/errors.ts";

const MASK = "*****";
const SECRET_KEY =
  /password|passwd|secret|token|credential|jaas|user\.?info|authorization|(access|api|private|account|keystore|ssl)[._-]?key/i;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]*@/g;
const URL_PARAMETER = /([?&][\w-]*(?:password|token|signature|credential|sig)=)[^\s&]*/gi;

/** A copy of a JSON value without the text under keys that name a secret, or the passwords in URLs. */
export function withoutSecrets<T>(value: T, key = ""): T {
  if (typeof value === "string") return (SECRET_KEY.test(key) ? MASK : withoutUrlSecrets(value)) as T;
  if (Array.isArray(value)) return value.map((item) => withoutSecrets(item, key)) as T;
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withoutSecrets(item, name)])) as T;
}

export function withoutUrlSecrets(text: string): string {
  return text.replace(URL_PASSWORD, `$1${MASK}@`).replace(URL_PARAMETER, `$1${MASK}`);
}

/** A config that was read, edited and sent back would otherwise replace its secrets with the mask. */
export function refuseMasks(value: unknown, key = ""): void {
  if (typeof value === "string" && value.includes(MASK) && withoutSecrets(value.replace(MASK, "x"), key) === value) {
    throw new SoleraError(
      "badInput",
      `${key} holds ${MASK}, which replies show in place of a secret. Send the secret.`,
    );
  }
  if (Array.isArray(value)) for (const item of value) refuseMasks(item, key);
  if (isPlainObject(value)) for (const [name, item] of Object.entries(value)) refuseMasks(item, name);
}

function isPlainObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
