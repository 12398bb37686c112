-- A week of a service's requests, each with a JSON document and multi-value columns.

CREATE MACRO places(n, stream, most) AS range(n * 8, n * 8 + 1 + below(n, stream, most));

CREATE VIEW requests AS
SELECT n AS request_id,
  after_days(7e0 * n / scaled(1e6)) AS received,
  'service-' || skewed(n, 'service', 40) AS service,
  CAST(concat(
    '{"status":', pick(n, 'status', [200, 204, 304, 404, 500, 503]),
    ',"took":', 1 + skewed(n, 'took', 3000),
    ',"user":{"id":"', hex_id(skewed(n, 'user', scaled(1e5)), 'user_id'), '","country":"', country(n), '"}',
    ',"items":[{"sku":', skewed(n, 'sku', 5000), ',"price":', below(n, 'price', 40000) / 4e0, '}]',
    or_null(n, 'error', 0.95, ',"error":"' || pick(n, 'error', ['timeout', 'refused', 'reset']) || '"'),
    '}') AS JSON) AS body,
  list_transform(places(n, 'tags', 5), lambda place: word(place, 'tag')) AS tags,
  list_transform(places(n, 'experiments', 4), lambda place: skewed(place, 'experiment', 200)) AS experiments,
  list_transform(places(n, 'spans', 6), lambda place: skewed(place, 'span', 4000) / 4e0) AS span_ms
FROM numbered(1e6);
