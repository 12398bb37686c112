-- What the data sets are written with. A value depends only on a row's number `n` and on the name of its stream.

CREATE MACRO bits(n, stream) AS hash(xor(hash(stream), CAST(n AS UBIGINT)));
CREATE MACRO fraction(n, stream) AS CAST(bits(n, stream) >> 11 AS BIGINT) / 9007199254740992e0;
CREATE MACRO below(n, stream, bound) AS CAST(floor(fraction(n, stream) * bound) AS INT);
-- Half of all draws are in the lowest eighth.
CREATE MACRO skewed(n, stream, bound) AS CAST(floor(pow(fraction(n, stream), 3) * bound) AS INT);
CREATE MACRO pick(n, stream, choices) AS choices[1 + skewed(n, stream, len(choices))];
CREATE MACRO or_null(n, stream, share, cell) AS CASE WHEN fraction(n, stream || '?') >= share THEN cell END;
CREATE MACRO random_key(n, stream) AS CAST(bits(n, stream) >> 1 AS BIGINT);
CREATE MACRO hex_id(n, stream) AS lower(hex(bits(n, stream) | 9223372036854775808::UBIGINT));
CREATE MACRO money(cents) AS CAST(cents * 0.01 AS DECIMAL(9, 2));
CREATE MACRO after_days(days) AS epoch_ms(epoch_ms(TIMESTAMP '2024-01-01') + CAST(floor(days * 86400000e0) AS BIGINT));
CREATE MACRO country(n) AS
  pick(n, 'country', string_split('US IN DE GB BR FR JP CA ES IT MX AU NL PL SE KR TR ID NG ZA AR CH NO NZ', ' '));
CREATE MACRO word(n, stream) AS pick(n, stream, string_split(
  'oak linen steel travel garden kitchen wireless compact classic folding ceramic winter outdoor studio '
  || 'lamp chair kettle jacket speaker backpack bottle blanket monitor sandal notebook skillet tent café', ' '));
