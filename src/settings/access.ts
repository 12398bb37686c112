// Settings that decide who may reach a node, and how. All are read at start-up.
import { flag, list, perName, text } from "./define.ts";

const PERMISSIONS = ["CREATE", "READ", "UPDATE", "DELETE"] as const;

export const accessSettings = {
  brokerUsers: users("pinot.broker.access.control.principals", "the broker"),
  brokerPasswords: passwords("pinot.broker.access.control.principals"),
  brokerTokens: tokens("pinot.broker.access.control.principals"),
  brokerTables: tables("pinot.broker.access.control.principals"),
  brokerExcludedTables: excludedTables("pinot.broker.access.control.principals"),
  brokerPermissions: permissions("pinot.broker.access.control.principals", "READ"),
  brokerAccessClass: accessClass("pinot.broker.access.control.class"),
  controllerUsers: users("controller.admin.access.control.principals", "the controller and the servers"),
  controllerPasswords: passwords("controller.admin.access.control.principals"),
  controllerTokens: tokens("controller.admin.access.control.principals"),
  controllerTables: tables("controller.admin.access.control.principals"),
  controllerExcludedTables: excludedTables("controller.admin.access.control.principals"),
  controllerPermissions: permissions("controller.admin.access.control.principals", "all four"),
  controllerAccessClass: accessClass("controller.admin.access.control.factory.class"),
  clusterSecret: text({
    summary: "What nodes show each other. All of a cluster's nodes need the same one.",
    default: "",
    config: "solera.cluster.secret",
  }),
  allowsOpenAccess: flag({
    summary:
      "Lets a node listen beyond loopback without users or a cluster secret. Whoever reaches it can do anything.",
    default: false,
    config: "solera.access.allow.anonymous",
  }),
  allowedOrigins: list({
    summary: "Origins, such as `https://app.example.com`, whose pages may call this node.",
    config: "solera.http.allowed.origins",
  }),
  certificateFile: text({
    summary: "A PEM certificate chain. With it, all of the node's ports speak only TLS.",
    default: "",
    config: "solera.tls.cert.file",
  }),
  keyFile: text({ summary: "The certificate's PEM private key.", default: "", config: "solera.tls.key.file" }),
  authorityFile: text({
    summary: "PEM certificates that other nodes' must be signed by, in place of the public authorities.",
    default: "",
    config: "solera.tls.ca.file",
  }),
};

function users(config: string, where: string) {
  return list({ summary: `The users of ${where}.`, config });
}

function passwords(prefix: string) {
  return perName(text({ summary: "For Basic credentials.", default: "", config: `${prefix}.<name>.password` }));
}

function tokens(prefix: string) {
  return perName(text({ summary: "For Bearer credentials.", default: "", config: `${prefix}.<name>.token` }));
}

function tables(prefix: string) {
  const summary = "The user's tables: names, `database.*`, or `*`. Unset is all.";
  return perName(list({ summary, config: `${prefix}.<name>.tables` }));
}

function excludedTables(prefix: string) {
  return perName(list({ summary: "Tables that are kept from the user.", config: `${prefix}.<name>.excludeTables` }));
}

function permissions(prefix: string, unset: string) {
  const summary = `What the user may do. Unset is ${unset}.`;
  return perName(list({ summary, config: `${prefix}.<name>.permissions`, of: PERMISSIONS }));
}

function accessClass(config: string) {
  return {
    ...text({ summary: "Makes the node refuse to start without users.", default: "", config }),
    allowed: "a class name that ends in `.BasicAuthAccessControlFactory`",
    read: (name: string) => (name.endsWith(".BasicAuthAccessControlFactory") ? name : undefined),
  };
}
