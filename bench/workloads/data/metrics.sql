-- Readings from a fleet of hosts, which arrive 6,000 at a time. Each `upload` becomes a segment.

CREATE VIEW readings AS
SELECT lpad(CAST(n // 6000 AS VARCHAR), 8, '0') AS upload,
  n AS reading_id,
  after_days(30e0 * n / scaled(3e6)) AS taken,
  'host-' || below(n, 'host', 2000) AS host,
  pick(n, 'metric', ['cpu', 'memory', 'disk', 'network', 'queue', 'errors', 'threads', 'swap']) AS metric,
  'v' || (n * 20 // scaled(3e6) + below(n, 'build', 3)) AS build,
  or_null(n, 'trace', 0.9, hex_id(n // 40, 'trace')) AS trace_id,
  below(n, 'tenant', 5000) AS tenant_id,
  or_null(n, 'level', 0.02, skewed(n, 'level', 100000) / 100e0) AS level
FROM numbered(3e6);

CREATE VIEW hosts AS
SELECT 'host-' || n AS host, 'zone-' || below(n, 'zone', 12) AS zone, 2 << below(n, 'cores', 5) AS cores
FROM range(2000) AS numbers(n);
