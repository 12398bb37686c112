-- The extreme values of each type.

table edges (id INT, i INT, l LONG, f FLOAT, d DOUBLE, s STRING, b BYTES) {"segmentRows": 4}
1, 0, 0, 0, 0, "", ""
2, -1, -1, -0.0, -0.0, " ", "00"
3, 2147483647, 9223372036854775807, 3.4028235e38, 1.7976931348623157e308, "twelve bytes", "ff"
4, -2147483648, -9223372036854775808, "-Infinity", "-Infinity", "twelve bytes!", "00ff"
5, null, null, null, null, null, null
6, 255, 9007199254740993, "NaN", "NaN", "twelve bytes?", "000102030405060708090a0b0c0d0e0f"
7, 256, 9007199254740992, "Infinity", "Infinity", "日本語のテキスト", "80"
8, 65536, 4294967296, 0.1, 0.1, "a\"b\\c\n\t", "7f"
9, -129, 9223372036854775806, "NaN", "NaN", "é", "00"
10, 1, 1, 1.5, 1e-300, "z", "ff"
