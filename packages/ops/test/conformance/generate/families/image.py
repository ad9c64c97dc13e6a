"""Resizing, cropping, warping, non-max suppression, colour conversion and lossless decoding."""

import struct
import zlib
from fractions import Fraction

import numpy as np
import tensorflow as tf

from ._values import INF, Values, array

CORNERS, CENTERS = {"align_corners": True}, {"half_pixel_centers": True}
BICUBIC_TABLE_SLACK = 100  # TensorFlow rounds bicubic sample positions to 1/1024 of a pixel


def resizes(v):
    """(input size, output size, channels, dtype)"""
    even = v.shape(2, 2, 3)
    return [
        (even, [2 * even[0], 4 * even[1]], 3, "float32"),
        ([2 * even[0], 4 * even[1]], even, 2, "float32"),
        (v.shape(2, 3, 6), [5, 9], 1, "float32"),
        (v.shape(2, 2, 5), v.shape(2, 6, 9), 1, "float32"),
        (v.shape(2, 7, 10), v.shape(2, 2, 6), 3, "float32"),
        ([v.int(2, 4), v.int(6, 9)], [v.int(5, 7), v.int(2, 5)], 5, "float32"),
        ([1, v.int(3, 6)], [v.int(2, 4), 1], 4, "float32"),
        (even, even, 2, "float32"),
        (v.shape(2, 3, 6), v.shape(2, 3, 8), 3, "uint8"),
        (v.shape(2, 3, 6), v.shape(2, 3, 8), 1, v.pick(["float64", "float16", "int32"])),
    ]


def pixels(v, shape, dtype):
    return v.ints(shape, 0, 255, dtype) if "int" in dtype else v.normal(shape, dtype)


def positions(source, target, mode, number):
    """Where each output pixel samples the input, computed in the given number type."""
    corners = mode == CORNERS and target > 1
    scale = number(source - corners) / number(target - corners)
    return [(number(index) + number(0.5 * (mode == CENTERS))) * scale for index in range(target)]


def nearest_is_stable(source, target, mode):
    """Whether exact, float32 and float64 arithmetic all pick the same pixels."""
    half = Fraction(mode == CORNERS, 2)
    picks = {
        tuple(
            int(Fraction(*position.as_integer_ratio()) + half) for position in positions(source, target, mode, number)
        )
        for number in (Fraction, np.float32, float)
    }
    return len(picks) == 1


def record_resizes(r, v):
    for op, modes in [
        ("ResizeBilinear", [{}, CORNERS, CENTERS]),
        ("ResizeNearestNeighbor", [{}, CORNERS, CENTERS]),
        ("ResizeBicubic", [{}, CORNERS, CENTERS]),
        ("ResizeArea", [{}, CORNERS]),
    ]:
        for mode in modes:
            for index, (source, size, channels, dtype) in enumerate(resizes(v)):
                size, slack = list(size), 1
                for axis in range(2):
                    while op == "ResizeNearestNeighbor" and not nearest_is_stable(source[axis], size[axis], mode):
                        size[axis] += 1
                    if op == "ResizeBicubic" and any(
                        1024 * at % 1 for at in positions(source[axis], size[axis], mode, Fraction)
                    ):
                        slack = BICUBIC_TABLE_SLACK
                x = pixels(v, [v.int(1, 2), *source, channels], dtype)
                r.case(op, images=x, size=size, slack=slack, gradient=op != "ResizeArea" and dtype == "float32", **mode)
                if op != "ResizeArea" and index in (0, 3, 4):
                    original = {"size": source} if op == "ResizeNearestNeighbor" else {"original_image": x}
                    r.case(
                        f"{op}Grad",
                        grads=v.normal([len(x), *size, channels]),
                        slack=slack,
                        gradient=False,
                        **original,
                        **mode,
                    )
        r.case(op, images=v.normal([0, 3, 3, 2]), size=[4, 5], gradient=False)
        r.error(op, images=v.normal([4, 4, 3]), size=[2, 2])
        r.error(op, images=v.normal([1, 4, 4, 3]), size=[0, 2])
        if CENTERS in modes:
            r.error(op, images=v.normal([1, 4, 4, 3]), size=[2, 2], **CORNERS, **CENTERS)

    for kernel in ("lanczos1", "lanczos3", "lanczos5", "gaussian", "box", "triangle", "keyscubic", "mitchellcubic"):
        for source, size, antialias in [((7, 10), (2, 5), True), ((7, 10), (2, 5), False), ((3, 5), (6, 9), True)]:
            x, size = v.normal([1, *v.shape(2, *source), v.int(1, 3)]), v.shape(2, *size)
            # Box and Gaussian kernels end abruptly; a random translation keeps samples off their edges.
            translation = v.uniform([2], -1.5, 1.5) if kernel in ("box", "gaussian") or not antialias else array([0, 0])
            scale, attrs = array(np.divide(size, x.shape[1:3])), {"kernel_type": kernel, "antialias": antialias}
            r.case("ScaleAndTranslate", images=x, size=size, scale=scale, translation=translation, slack=4, **attrs)
    r.error("ScaleAndTranslate", images=x, size=size, scale=[0.0, 1.0], translation=translation)


def record_warps(r, v):
    for (low, high), size, dtype, attrs in [
        ((0.05, 0.95), v.shape(2), "float32", {}),  # unordered corners flip the crop
        ((-0.3, 1.3), v.shape(2, 3, 5), "float32", {"extrapolation_value": -2.5}),
        ((0.05, 0.95), [1, 1], "float32", {}),
        ((0.05, 0.95), [1, 4], "float32", {}),
        ((0.05, 0.95), v.shape(2), "float32", {"method": "nearest"}),
        ((-0.3, 1.3), v.shape(2, 3, 5), "uint8", {"method": "nearest", "extrapolation_value": 7.0}),
        ((-0.1, 1.1), v.shape(2), "uint8", {}),
    ]:
        image, count = pixels(v, [2, *v.shape(2, 4, 7), v.int(1, 3)], dtype), v.int(3, 5)
        boxes = {"boxes": v.uniform([count, 4], low, high), "box_ind": v.ints([count], 0, 1)}
        r.case(
            "CropAndResize",
            image=image,
            crop_size=size,
            gradient=dtype == "float32" and "method" not in attrs,
            **boxes,
            **attrs,
        )
    r.case(
        "CropAndResize",
        image=image,
        boxes=array([[0, 0, 1, 1], [1, 0, 0, 1]]),
        box_ind=[1, 0],
        crop_size=[5, 9],
        gradient=False,
    )
    r.case(
        "CropAndResize",
        image=image,
        boxes=v.uniform([0, 4]),
        box_ind=array([], "int32"),
        crop_size=[2, 3],
        gradient=False,
    )
    r.error("CropAndResize", image=image, boxes=v.uniform([2, 3]), box_ind=[0, 1], crop_size=[2, 2])

    # TensorFlow's gradient warps by the inverse transform, which is the derivative only for whole-pixel shifts.
    op, identity = "ImageProjectiveTransformV3", array([1, 0, 0, 0, 1, 0, 0, 0])
    for fill_mode in ("CONSTANT", "REFLECT", "WRAP", "NEAREST"):
        for interpolation in ("NEAREST", "BILINEAR"):
            transforms = identity + v.uniform([v.int(1, 2), 8], -1, 1) * array([0.4, 0.6, 4, 0.6, 0.4, 4, 0.02, 0.02])
            arguments = {"transforms": transforms, "output_shape": v.shape(2, 4, 7), "fill_value": v.normal([])}
            x = v.normal([2, *v.shape(2, 4, 6), v.int(1, 3)])
            r.case(op, images=x, interpolation=interpolation, fill_mode=fill_mode, gradient=False, slack=2, **arguments)
    shift = array([[1, 0, v.int(1, 2), 0, 1, v.int(-2, -1), 0, 0]])
    r.case(op, images=x, transforms=shift, output_shape=x.shape[1:3], fill_value=0.0, interpolation="BILINEAR")
    r.case(op, images=v.any([2, 5, 5, 3], "uint8"), interpolation="NEAREST", **arguments | {"fill_value": 9.0})
    r.error(op, images=x, interpolation="NEAREST", **arguments | {"transforms": array(np.eye(3).reshape(1, 9))})


def random_boxes(v, shape):
    """Heavily overlapping [y1, x1, y2, x2] boxes, some reaching outside the unit square."""
    centre, half = v.uniform([*shape, 2], 0.2, 0.8), v.uniform([*shape, 2], 0.15, 0.35)
    return np.concatenate([centre - half, centre + half], -1)


def random_scores(v, shape):
    count = int(np.prod(shape))
    return array((v.rng.permutation(count) + v.uniform([count], 0.1, 0.9)) / max(count, 1)).reshape(shape)


def record_suppression(r, v):
    for version in (2, 3, 4, 5):
        op = f"NonMaxSuppressionV{version}"
        for count, limit, iou, threshold, sigma, pad, flip in [
            (v.int(15, 30), 30, 0.5, -INF, 0.0, False, False),
            (v.int(15, 30), 3, 0.4, 0.1, 0.0, True, False),
            (v.int(15, 30), 20, v.uniform([], 0.2, 0.6), 0.5, 0.0, True, True),
            (v.int(15, 30), 20, 1.0, 0.2, 0.5, False, False),
            (v.int(15, 30), 20, 1.0, 0.3, 0.1, True, False),
            (8, 8, 0.0, 0.0, 0.0, False, False),
            (6, 4, 0.5, 2.0, 0.0, True, False),
            (5, 0, 0.5, 0.0, 0.0, False, False),
            (0, 3, 0.5, 0.0, 0.0, False, False),
        ]:
            boxes = random_boxes(v, [count])
            if flip:  # any pair of opposite corners describes a box
                boxes[::2] = boxes[::2, [2, 1, 0, 3]]
            arguments = {
                "boxes": boxes,
                "scores": random_scores(v, [count]),
                "max_output_size": limit,
                "iou_threshold": iou,
            }
            later = [("score_threshold", threshold), ("pad_to_max_output_size", pad), ("soft_nms_sigma", sigma)]
            arguments |= later[: version - 2]
            r.case(op, **arguments)
        r.error(op, **arguments | {"boxes": random_boxes(v, [4]), "scores": random_scores(v, [3])})
    r.error(op, **arguments | {"iou_threshold": 1.5})

    op = "CombinedNonMaxSuppression"
    for classes, shared, per_class, total, threshold, attrs in [
        (3, True, 3, 6, 0.1, {}),
        (3, False, 2, 10, 0.3, {}),
        (2, False, 3, 10, 0.5, {"pad_per_class": True}),
        (4, True, 4, 5, -INF, {"pad_per_class": True, "clip_boxes": False}),
        (1, True, 8, 8, 0.2, {"clip_boxes": False}),
        (2, True, 2, 3, 2.0, {}),
    ]:
        batch, count = v.int(1, 3), v.int(6, 10)
        inputs = {
            "boxes": random_boxes(v, [batch, count, 1 if shared else classes]),
            "scores": random_scores(v, [batch, count, classes]),
        }
        limits = {"max_output_size_per_class": per_class, "max_total_size": total, "score_threshold": threshold}
        r.case(op, iou_threshold=v.uniform([], 0.2, 0.6), gradient=False, **inputs, **limits, **attrs)
    r.error(op, iou_threshold=0.5, **inputs | {"boxes": inputs["boxes"][:, :, 0]}, **limits)


def record_colour(r, v):
    def colours(shape, dtype="float32"):
        """Channels at least 0.1 apart, since hue is ill-conditioned near grey."""
        return array(r.rng.permuted(v.uniform([*shape, 3], 0, 0.25, "float64") + [0.02, 0.37, 0.72], axis=-1), dtype)

    pure = array([[[red, green, blue] for red in (0, 1) for green in (0, 1) for blue in (0, 1)] + [[0.5, 0.5, 0.5]]])
    for shape, dtype in [
        ([], "float32"),
        ([17], "float32"),
        (v.shape(3), "float32"),
        (v.shape(2), "float64"),
        ([0, 2], "float32"),
    ]:
        r.case("RGBToHSV", images=colours(shape, dtype), gradient=False)
        r.case("HSVToRGB", images=v.uniform([*shape, 3], dtype=dtype), gradient=False)
    r.case("RGBToHSV", images=pure, gradient=False)
    r.case(
        "HSVToRGB",
        images=array([[sixth / 6, 1, 1] for sixth in range(7)] + [[0.3, 0, 0.5], [0.3, 1, 0]]),
        gradient=False,
    )

    for op, name, amounts in [
        ("AdjustHue", "delta", [v.uniform([], 0, 0.5), v.uniform([], -0.5, 0), v.uniform([], 0.5, 1), 0.0, -1.0]),
        ("AdjustSaturation", "scale", [v.uniform([], 0, 1), v.uniform([], 1, 2), 10.0, 0.0, 1.0]),
        ("AdjustContrastv2", "contrast_factor", [v.uniform([], 0, 1), v.uniform([], 1, 3), -0.5, 0.0, 1.0]),
    ]:
        for index, amount in enumerate(amounts):
            r.case(op, images=colours(v.shape(2 + index % 2)), gradient=False, **{name: amount})
        r.case(op, images=pure, gradient=False, **{name: amounts[0]})
        r.case(op, images=colours(v.shape(2)) * 255, gradient=False, **{name: amounts[1]})
        r.error(op, images=v.uniform([4, 3] if op == "AdjustContrastv2" else [2, 2, 4]), **{name: 0.5})
    r.case("AdjustContrastv2", images=v.normal([2, 2, 3, 3, 5]), contrast_factor=2.0, gradient=False)


GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6  # PNG colour types
ADAM7 = [
    (0, 0, 8, 8),
    (0, 4, 8, 8),
    (4, 0, 8, 4),
    (0, 2, 4, 4),
    (2, 0, 4, 2),
    (0, 1, 2, 2),
    (1, 0, 2, 1),
]  # top, left and steps


def png_scanlines(v, samples, depth):
    """The rows of one pass, packed to `depth` bits a sample, each under a random filter."""
    bits = samples.reshape(len(samples), -1, 1) >> np.arange(depth)[::-1] & 1
    rows = np.packbits(bits.reshape(len(samples), -1).astype("uint8"), axis=1).astype(int)
    step = max(1, samples.shape[2] * depth // 8)
    padded = np.pad(rows, [(1, 0), (step, 0)])
    left, up, corner = padded[1:, :-step], padded[:-1, step:], padded[:-1, :-step]
    neighbours = np.stack([left, up, corner])
    paeth = np.choose(abs(left + up - corner - neighbours).argmin(0), neighbours)
    predictions = [0 * rows, left, up, (left + up) // 2, paeth]
    kinds = v.ints([len(rows)], 0, 4).tolist()
    return b"".join(bytes([kind, *(rows[y] - predictions[kind][y]) % 256]) for y, kind in enumerate(kinds))


def png(v, colour, depth=8, interlaced=False, transparent=False):
    height, width = v.shape(2, 5, 10)
    samples = v.ints([height, width, {RGB: 3, GREY_ALPHA: 2, RGBA: 4}.get(colour, 1)], 0, 2**depth - 1)
    passes = [samples[top::down, left::across] for top, left, down, across in ADAM7] if interlaced else [samples]
    data = zlib.compress(b"".join(png_scanlines(v, part, depth) for part in passes), v.pick([0, 6]))
    chunks = [
        (b"IHDR", struct.pack(">2I5B", width, height, depth, colour, 0, 0, interlaced)),
        (b"tEXt", b"Title\0noise"),
    ]
    if colour == PALETTE:
        chunks += [(b"PLTE", v.rng.bytes(3 << depth))] + [(b"tRNS", v.rng.bytes(3))] * transparent
    chunks += [(b"IDAT", data[:9]), (b"IDAT", data[9:]), (b"IEND", b"")]
    body = (
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data)) for name, data in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(body)


def bmp(v, channels, top_down=False):
    height, width = v.int(2, 6), v.pick([3, 5, 6, 7])
    rows = b"".join(v.rng.bytes(width * channels) + bytes(-width * channels % 4) for _ in range(height))
    palette = bytes(byte for grey in range(256) for byte in (grey, grey, grey, 0)) if channels == 1 else b""
    info = struct.pack(
        "<I2i2H6I", 40, width, -height if top_down else height, 1, 8 * channels, 0, len(rows), 0, 0, 0, 0
    )
    start = 14 + len(info) + len(palette)
    return b"BM" + struct.pack("<3I", start + len(rows), 0, start) + info + palette + rows


def lzw(indices, depth):
    """GIF's compression, for inputs too short to fill the code table."""
    clear = 1 << depth
    table = {(index,): index for index in range(clear + 2)}
    codes, run = [(clear, depth + 1)], ()
    for index in [*indices, None]:
        if run + (index,) not in table:
            codes.append((table[run], (len(table) - 1).bit_length()))
            table[run + (index,)], run = len(table), ()
        run += (index,)
    codes.append((clear + 1, (len(table) - 1).bit_length()))
    return np.packbits([code >> bit & 1 for code, width in codes for bit in range(width)], bitorder="little").tobytes()


def gif(v, frames, depth=3, interlaced=False, local_palettes=False):
    height, width = v.shape(2, 5, 9)
    out = b"GIF89a" + struct.pack("<2H3B", width, height, 0xF0 | depth - 1, 0, 0) + v.rng.bytes(3 << depth)
    for _ in range(frames):
        data = lzw(v.ints([height * width], 0, 2**depth - 1).tolist(), depth)
        out += b"," + struct.pack("<4HB", 0, 0, width, height, 0x40 * interlaced | (0x80 | depth - 1) * local_palettes)
        out += (v.rng.bytes(3 << depth) if local_palettes else b"") + bytes([depth, len(data)]) + data + b"\0"
    return out + b";"


def record_decoding(r, v):
    for colour, options, attrs in [
        (RGB, {}, {}),
        (RGBA, {}, {}),
        (GREY, {}, {}),
        (GREY_ALPHA, {}, {}),
        (RGBA, {}, {"channels": 3}),
        (RGB, {}, {"channels": 4}),
        (GREY, {}, {"channels": 3}),
        (GREY, {"depth": v.pick([1, 2, 4])}, {"channels": 1}),
        (PALETTE, {"depth": v.pick([2, 4, 8])}, {}),
        (PALETTE, {"depth": 4, "transparent": True}, {"channels": 4}),
        (RGB, {"interlaced": True}, {"channels": 3}),
        (RGB, {"depth": 16}, {"dtype": tf.uint16}),
        (GREY, {}, {"dtype": tf.uint16}),
    ]:
        r.case("DecodePng", contents=png(v, colour, **options), **attrs)
    for channels, top_down, wanted in [(3, False, 0), (3, True, 3), (4, False, 0), (4, True, 3), (1, False, 0)]:
        r.case("DecodeBmp", contents=bmp(v, channels, top_down), channels=wanted)
    for frames, options in [
        (1, {}),
        (3, {"depth": 2}),
        (1, {"depth": 8}),
        (1, {"interlaced": True}),
        (2, {"local_palettes": True}),
    ]:
        r.case("DecodeGif", contents=gif(v, frames, **options))
    for contents, attrs in [
        (png(v, RGBA), {}),
        (png(v, GREY), {"channels": 3}),
        (png(v, RGB), {"dtype": tf.float32}),
        (png(v, GREY, 16), {"dtype": tf.uint16}),
        (bmp(v, 3), {}),
        (gif(v, 2), {}),
        (gif(v, 2), {"expand_animations": False}),
    ]:
        r.case("DecodeImage", contents=contents, **attrs)
    for op, contents in [("DecodePng", png(v, RGB)), ("DecodeBmp", bmp(v, 3)), ("DecodeGif", gif(v, 1))]:
        r.error(op, contents=contents[:-24])
    r.error("DecodeImage", contents="a file name, not its contents.png")
    r.error("DecodeImage", contents="")


def record(r):
    v = Values(r.rng)
    for part in (record_resizes, record_warps, record_suppression, record_colour, record_decoding):
        part(r, v)
