// Sets of ordinary settings that stand in for the built-in defaults.

export const presets = {
  solera: {},
  pinot: {
    "pinot.query.join.overflow.mode": "THROW",
    "pinot.query.window.overflow.mode": "THROW",
    "pinot.server.query.executor.num.groups.limit": "100000",
    "pinot.server.query.executor.num.groups.warn.limit": "150000",
    "pinot.broker.query.enable.null.handling": "false",
    "pinot.broker.query.option.validationMode": "NONE",
  },
} satisfies Record<string, Record<string, string>>;
