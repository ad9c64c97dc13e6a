"""String ops. Strings are bytes: invalid UTF-8 goes only to the ops that define a result for it."""

import base64

import numpy as np
import tensorflow as tf

from ._values import INF, NAN, Values, array

TEXT = "abcXYZ 019éÜßЖ中😀"  # code points of one to four bytes
INVALID = [
    b"\xff",
    b"a\x80b",
    b"\xc3(",
    b"ab\xe4\xb8",
    b"\xc0\xaf",
    b"\xed\xa0\x80",
    b"\xf4\x90\x80\x80",
    b"\xf0\x9f\x98x",
]

# (pattern, rewrite, replace_global) in RE2 syntax
REPLACEMENTS = [
    (r"\s+", " ", True),
    (r"[a-c]", "", False),
    (r"""[!"#$%&()\*\+,-\./:;<=>?@\[\\\]^_`{|}~\']""", "", True),
    (r"([a-z]+)(\d*)", r"\2<\1>", True),
    (r"\d+", r"[\0]$1\\", True),
    (r"^.|.$", "_", True),
    (r"a*", "-", True),  # empty matches
    (r"(?i)x|é", "中", True),
    (r"\p{Lu}|[[:digit:]]", "#", True),
    (r"(?P<word>\w+?)\b", r"\1.", False),
]
PATTERNS = [r"[a-c]+", r"a|ab|abc", r".*\d.*", r".{2}", r"(?i)[a-cé]*", r"\pL+", r"(?s).*", r""]


def strings(items):
    return np.array([item.encode() if isinstance(item, str) else item for item in items], dtype=object)


def text(v, shape, alphabet=TEXT, longest=8):
    return v.strings(shape, alphabet, longest)


def raw_bytes(v, lengths):
    return strings([v.rng.bytes(length) for length in lengths])


def samples(v):
    """Valid UTF-8 in several shapes."""
    return [text(v, []), text(v, v.shape(2)), strings(["", " ", "a\0b", "e\u0301", *text(v, [4])]), text(v, [0, 2])]


def row_splits(lengths, dtype="int64"):
    return array([0, *np.cumsum(lengths)], dtype)


def record_joining(r, v):
    shape = v.shape(2)
    for shapes, separator in [
        ([shape] * 2, ""),
        ([shape, [], shape], ", "),
        ([[], []], "→"),
        ([[3]], "-"),
        ([[0], []], "-"),
    ]:
        r.case("StringJoin", inputs=[text(v, each) for each in shapes], separator=separator)
    r.case("StringJoin", inputs=[strings(INVALID), strings(INVALID[::-1])])
    r.error("StringJoin", inputs=[text(v, [2]), text(v, [3])])

    for axes, keep_dims in [(0, False), (-1, True), ([0, 2], False), ([2, 0], True), ([2, 1, 0], False), ([], False)]:
        attrs = {"keep_dims": keep_dims, "separator": v.pick(["", " ", "é|"])}
        r.case(
            "ReduceJoin", inputs=text(v, v.shape(3, 2, 3), longest=3), reduction_indices=array(axes, "int32"), **attrs
        )
    r.case("ReduceJoin", inputs=text(v, [2, 0]), reduction_indices=1, separator="-")
    r.error("ReduceJoin", inputs=text(v, [2, 2]), reduction_indices=[1, -1])

    for widths, pad_width, preserve, dtype in [
        ([2], 0, False, "int64"),
        ([1, 2, 3], 0, False, "int32"),
        ([3], -1, False, "int64"),
        ([4, 2], 1, False, "int64"),
        ([4], 0, True, "int64"),
        ([2, 3], 5, False, "int64"),
    ]:
        lengths = v.permutation(6)
        data = {"data": text(v, [sum(lengths)], longest=3), "data_splits": row_splits(lengths, dtype)}
        attrs = {
            "separator": v.pick([" ", "|", ""]),
            "left_pad": "<s>",
            "right_pad": "</s>",
            "preserve_short_sequences": preserve,
        }
        r.case("StringNGrams", ngram_widths=widths, pad_width=pad_width, **data, **attrs)
    r.error("StringNGrams", data=text(v, [3]), data_splits=row_splits([2, 2]), ngram_widths=[2], pad_width=0, **attrs)


def record_splitting(r, v):
    for delimiter, skip_empty in [(" ", True), (",", False), (", ", True), (", ", False), ("", True)]:
        r.case(
            "StringSplit",
            input=strings(["", ",a,, b ", *text(v, [4], "ab,, é")]),
            delimiter=delimiter,
            skip_empty=skip_empty,
        )
    r.case("StringSplit", input=strings(INVALID), delimiter=b"\x80")
    r.error("StringSplit", input="a b", delimiter=" ")

    for sep, maxsplit in [("", -1), (" ", -1), (",", -1), (",", 2), (",,", -1), ("é", -1)]:
        lines = strings(["", "  a \t b\nc  d", ",a,,,b,", *text(v, [4], "ab,, é", 12)])
        r.case("StringSplitV2", input=lines, sep=sep, maxsplit=maxsplit)
    # With no separator, TensorFlow appends a stray "" to a line of exactly `maxsplit` words.
    r.case("StringSplitV2", input=text(v, [4], "ab é") + b" x \t y  z", sep="", maxsplit=v.int(1, 2))
    r.case("StringSplitV2", input=strings(INVALID), sep=b"\x80")
    r.case("StringSplitV2", input=text(v, [0]), sep=" ")
    r.error("StringSplitV2", input=text(v, [2, 2]), sep=" ")

    for unit in ("BYTE", "UTF8_CHAR"):
        words = text(v, [2, 3]) + "é中😀z".encode()
        for shape, dtype in [([], "int32"), ([2, 3], "int64"), ([3], "int32")]:
            r.case("Substr", input=words, pos=v.ints(shape, -4, 4, dtype), len=v.ints(shape, 0, 5, dtype), unit=unit)
        r.case("Substr", input=words[0, 0], pos=v.ints([4], 0, 3), len=v.ints([4], 1, 99), unit=unit)
        r.error("Substr", input=words, pos=99, len=1, unit=unit)
    r.case("Substr", input=words, pos=v.int(-3, 3), len=-1)  # TensorFlow honours a negative length in bytes only
    r.case("Substr", input=strings(["", *INVALID]), pos=0, len=2)


def record_elementwise(r, v):
    for x in samples(v):
        r.case("StringLength", input=x)
        r.case("StringLength", input=x, unit="UTF8_CHAR")
    r.case("StringLength", input=strings(INVALID))

    for op in ("StringLower", "StringUpper"):
        for x in samples(v):
            r.case(op, input=x)  # ASCII letters only
            r.case(op, input=x, encoding="utf-8")
        r.case(op, input=strings(["Straße", "ΟΔΟΣ οδός", "ǅ ﬁ", "ÀÉÎõü"]), encoding="utf-8")
        r.case(op, input=strings(INVALID) + b"aZ")
        r.error(op, input="a", encoding="latin-1")

    for shape in ([], [8], v.shape(2), [0]):
        r.case("StringStrip", input=text(v, shape, "aé  \t\n\r"))
    r.case("StringStrip", input=strings(["\v\fa b\v\f", "\u00a0a\u3000", "\0a\0", "   ", "", b" \xff\x85 ", b"\xa0a"]))

    lines = strings(["", "Héllo,  World! 42", "abc123 xyz\tÉ\n", "baaac"])
    for pattern, rewrite, everywhere in REPLACEMENTS:
        x = np.concatenate([lines, text(v, [4], TEXT + ".,!", 12)]).reshape(v.pick([[8], [2, 4]]))
        for op in ("RegexReplace", "StaticRegexReplace"):
            r.case(op, input=x, pattern=pattern, rewrite=rewrite, replace_global=everywhere)
    for pattern in PATTERNS:
        x = strings(["", "abc", "abc\n", "ABÉ", "中😀", *text(v, [7], "abcé1X", 3)]).reshape(v.pick([[12], [3, 4]]))
        for op in ("RegexFullMatch", "StaticRegexFullMatch"):
            r.case(op, input=x, pattern=pattern)
    for prefix in ("", "Static"):
        r.error(f"{prefix}RegexReplace", input=lines, pattern="(a", rewrite="")
        r.error(f"{prefix}RegexFullMatch", input=lines, pattern="[a")

    # FarmHash takes a different path for each of these length classes.
    lengths = [0, 1, 3, 4, 7, 8, 16, 17, 32, 33, 64, 65, 128, 129, v.int(200, 300)]
    for x, buckets in [
        *((x, v.int(2, 1000)) for x in samples(v)),
        (raw_bytes(v, lengths), 2**53 - 1),
        (strings(INVALID), 2**32),
    ]:
        r.case("StringToHashBucketFast", input=x, num_buckets=buckets)
        r.case("StringToHashBucketStrong", input=x, num_buckets=buckets, key=[v.int(0, 2**52), v.int(0, 999)])
    r.error("StringToHashBucketFast", input=lines, num_buckets=0)
    r.error("StringToHashBucketStrong", input=lines, num_buckets=9, key=[1])


def record_numbers(r, v):
    for dtype in ("float32", "float64", "int32", "int64"):
        r.case(
            "StringToNumber",
            string_tensor=strings(map(str, v.any([6], dtype))).reshape(2, 3),
            out_type=tf.as_dtype(dtype),
        )
    r.case(
        "StringToNumber", string_tensor=["1e1", "-2.5E-1", ".5", "5.", "+3", " 7 ", "007", "inf", "-Infinity", "nan"]
    )
    r.case("StringToNumber", string_tensor=["-2147483648", "2147483647", " 12 ", "010", "-0"], out_type=tf.int32)
    r.case("StringToNumber", string_tensor=text(v, [0]))
    for bad, dtype in [("", tf.float32), ("1.5x", tf.float32), ("1.5", tf.int32), ("2147483648", tf.int32)]:
        r.error("StringToNumber", string_tensor=["1", bad], out_type=dtype)

    for dtype in ("int32", "int64", "uint8", "bool"):
        r.case("AsString", input=v.any(v.shape(2), dtype))
    r.case("AsString", input=v.ints([6], -999, 999) * array([1, 1, 1, 1, 1, 999], "int32"), width=5, fill="0")
    r.case("AsString", input=v.ints([6], -999, 999), width=v.int(4, 7))
    for dtype, attrs in [
        ("float32", {}),
        ("float64", {}),
        ("float32", {"precision": v.int(0, 4)}),
        ("float32", {"scientific": True}),
        ("float64", {"scientific": True, "precision": v.int(1, 12)}),
        ("float32", {"shortest": True}),
        ("float32", {"precision": 2, "width": 9, "fill": "0"}),
    ]:
        r.case("AsString", input=array(v.normal([8], "float64") * 10.0 ** v.ints([8], -6, 8), dtype), **attrs)
    r.case("AsString", input=array([0, -0.0, 0.5, 1.5, 2.5, 1e30, INF, -INF, NAN]), precision=0)
    r.error("AsString", input=[1, 2], precision=2)
    r.error("AsString", input=[1.0], scientific=True, shortest=True)


def record_unicode(r, v):
    damaged = strings([*INVALID, *text(v, [2])])
    for op in ("UnicodeDecode", "UnicodeDecodeWithOffsets"):
        for x, attrs in [
            (strings(["", *text(v, [5])]), {}),
            (text(v, [0]), {}),
            (damaged, {}),
            (damaged, {"replacement_char": ord("?")}),
            (damaged, {"errors": "ignore"}),
            (text(v, [4], "a é\t\n\x01\x1f"), {"replace_control_characters": True}),
            (strings(word.decode().encode("utf-16-be") for word in text(v, [4])), {"input_encoding": "UTF-16-BE"}),
        ]:
            r.case(op, input=x, **{"input_encoding": "UTF-8"} | attrs)
        r.error(op, input=damaged, input_encoding="UTF-8", errors="strict")
    r.case("UnicodeDecode", input=text(v, [4]), input_encoding="UTF-8", Tsplits=tf.int32)

    for encoding, dtype in [("UTF-8", "int64"), ("UTF-8", "int32"), ("UTF-16-BE", "int64"), ("UTF-32-BE", "int64")]:
        lengths = v.permutation(5)
        points = [ord(v.pick(TEXT)) for _ in range(sum(lengths))]
        r.case("UnicodeEncode", input_values=points, input_splits=row_splits(lengths, dtype), output_encoding=encoding)
    unencodable = {
        "input_values": [97, 0xD800, 0x110000, 98, -1],
        "input_splits": row_splits([3, 2]),
        "output_encoding": "UTF-8",
    }
    r.case("UnicodeEncode", **unencodable)
    r.case("UnicodeEncode", replacement_char=ord("?"), **unencodable)
    r.error("UnicodeEncode", errors="strict", **unencodable)

    for source, target in [
        ("UTF-8", "UTF-16-BE"),
        ("UTF-16-BE", "UTF-8"),
        ("UTF-8", "UTF-32-BE"),
        ("ISO-8859-1", "UTF-8"),
    ]:
        x = strings(word.decode().encode(source, "ignore") for word in text(v, [6])).reshape(2, 3)
        r.case("UnicodeTranscode", input=x, input_encoding=source, output_encoding=target)
    for errors in ("replace", "ignore"):
        r.case("UnicodeTranscode", input=damaged, input_encoding="UTF-8", output_encoding="UTF-8", errors=errors)
    r.error("UnicodeTranscode", input=damaged, input_encoding="UTF-8", output_encoding="UTF-8", errors="strict")


def record_bytes(r, v):
    for pad in (False, True):
        for x in (
            raw_bytes(v, range(8)),
            raw_bytes(v, v.shape(4, 20, 70)).reshape(2, 2),
            strings([b"\xfb\xff\xfe", "é中"]),
        ):
            r.case("EncodeBase64", input=x, pad=pad)
            encoded = strings(base64.urlsafe_b64encode(item).rstrip(b"" if pad else b"=") for item in x.flat)
            r.case("DecodeBase64", input=encoded.reshape(x.shape))
    r.error("DecodeBase64", input="+/+/")  # only the URL-safe alphabet is accepted
    r.error("DecodeBase64", input="abcde")

    for dtype, little_endian in [
        *((dtype, True) for dtype in ("uint8", "int16", "int32", "int64", "float16", "float32", "float64")),
        *((dtype, False) for dtype in ("uint16", "int32", "float32")),
    ]:
        rows = v.any([4, v.int(1, 5)], dtype)
        x = strings((row if little_endian else row.byteswap()).tobytes() for row in rows).reshape(v.pick([[4], [2, 2]]))
        r.case("DecodeRaw", bytes=x, out_type=tf.as_dtype(dtype), little_endian=little_endian)
    r.case("DecodeRaw", bytes=v.rng.bytes(6), out_type=tf.uint8)
    r.case("DecodeRaw", bytes=["", ""], out_type=tf.int32)
    r.error("DecodeRaw", bytes=raw_bytes(v, [4, 8]), out_type=tf.int32)
    r.error("DecodeRaw", bytes=raw_bytes(v, [6]), out_type=tf.float32)

    for dtype, little_endian in [(tf.uint8, True), (tf.int16, True), (tf.int32, True), (tf.uint16, False)]:
        x = raw_bytes(v, [count * dtype.size for count in v.permutation(6)])
        r.case(
            "DecodePaddedRaw",
            input_bytes=x,
            fixed_length=v.int(2, 4) * dtype.size,
            out_type=dtype,
            little_endian=little_endian,
        )
    r.error("DecodePaddedRaw", input_bytes=x, fixed_length=6, out_type=tf.int32)


def record(r):
    v = Values(r.rng)
    for part in (record_joining, record_splitting, record_elementwise, record_numbers, record_unicode, record_bytes):
        part(r, v)
