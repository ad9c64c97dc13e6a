"""Record TensorFlow's answers for `tf.image` and the stateless `tf.random` functions. Needs TensorFlow and Pillow."""

import base64
import gzip
import io
import json
import re
from pathlib import Path

import numpy as np
import tensorflow as tf
from PIL import Image

rng = np.random.default_rng(1)
calls = []


def encode(value):
    if isinstance(value, bytes):
        return {"file": base64.b64encode(value).decode()}
    if isinstance(value, (np.ndarray, tf.Tensor)):
        array = np.asarray(value)
        return {"dtype": array.dtype.name, "shape": array.shape, "base64": base64.b64encode(array.tobytes()).decode()}
    if isinstance(value, (list, tuple)):
        return [encode(each) for each in value]
    return value.name if isinstance(value, tf.DType) else value


def camel(name):
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def record(name, *args, family="image", label="", within=1e-5, oracle=None, **options):
    """`within` is the greatest absolute difference allowed. `oracle` holds options for TensorFlow alone."""
    tensors = [tf.constant(each) if isinstance(each, np.ndarray) else each for each in args]
    result = getattr(getattr(tf, family), name)(*tensors, **options, **(oracle or {}))
    options = {camel(key): encode(value) for key, value in options.items()}
    call = {"family": family, "name": camel(name), "label": label, "args": encode(args), "options": options}
    calls.append(call | {"result": encode(result), "within": within})


def floats(*shape):
    return rng.random(shape, "float32")


def record_geometry():
    one, batch, small = floats(9, 12, 3), floats(2, 7, 10, 2), rng.integers(0, 256, (6, 7, 3), "uint8")
    for method in ("bilinear", "nearest", "bicubic", "area", "lanczos3", "lanczos5", "gaussian", "mitchellcubic"):
        for antialias in (False, True):
            record("resize", batch, [4, 13], method=method, antialias=antialias, label=method)
    record("resize", small, [11, 4], within=1e-4)
    record("resize", small, [11, 4], method="nearest")
    record("resize", one, [5, 20], preserve_aspect_ratio=True)
    for size in [(5, 20), (20, 5), (9, 12), (4, 7)]:
        record("resize_with_pad", one, *size)
        record("resize_with_crop_or_pad", batch, *size)
    for fraction in (0.33, 0.5, 1.0):
        record("central_crop", one, fraction)
    record("crop_to_bounding_box", batch, 1, 2, 3, 4)
    record("pad_to_bounding_box", one, 1, 2, 11, 16)
    record("crop_and_resize", batch, floats(3, 4), np.int32([1, 0, 1]), [3, 4])
    record("extract_patches", batch, [1, 2, 3, 1], [1, 2, 2, 1], [1, 1, 1, 1], "SAME")
    for image in (small, batch):
        for name in ("flip_left_right", "flip_up_down", "transpose"):
            record(name, image)
        for k in (-1, 0, 1, 2):
            record("rot90", image, k=k)


def record_colour():
    colours, small = floats(2, 4, 5, 3), rng.integers(0, 256, (6, 7, 3), "uint8")
    for name in ("rgb_to_hsv", "hsv_to_rgb", "rgb_to_yuv", "yuv_to_rgb", "rgb_to_yiq", "yiq_to_rgb"):
        record(name, colours)
    record("grayscale_to_rgb", small[..., :1])
    for image, within in [(colours, 1e-5), (small, 1)]:
        record("rgb_to_grayscale", image, within=within)
        for name in ("adjust_brightness", "adjust_contrast", "adjust_hue", "adjust_saturation"):
            record(name, image, 0.3, within=within)
        record("adjust_gamma", image, gamma=0.7, gain=1.1, within=within)
        record("per_image_standardization", image)
    for image, dtype in [(small, tf.float32), (small, tf.uint16), (small, tf.int32), (colours, tf.uint8)]:
        record("convert_image_dtype", image, dtype, within=0)
    record("convert_image_dtype", rng.integers(0, 65536, (4, 4, 1), "uint16"), tf.uint8, within=0)
    record("convert_image_dtype", colours * 3 - 1, tf.uint8, saturate=True, within=0)


def record_measures():
    a = floats(2, 14, 15, 3)
    b = a * 0.8 + floats(2, 14, 15, 3) * 0.2
    bytes_a, bytes_b = (a[0] * 255).astype("uint8"), (b[0] * 255).astype("uint8")
    for name in ("psnr", "ssim"):
        record(name, a, b, 1.0)
        record(name, bytes_a, bytes_b, 255)
    record("ssim", a, b, 1.0, filter_size=4, filter_sigma=1.0, return_index_map=True)
    record("total_variation", a, within=1e-3)
    record("total_variation", a[0], within=1e-3)
    record("image_gradients", a)
    record("sobel_edges", a)


def record_suppression():
    corners = floats(200, 2)
    boxes, scores = np.concatenate([corners, corners + 0.2 + floats(200, 2) / 5], 1), floats(200)
    record("non_max_suppression", boxes, scores, 50)
    record("non_max_suppression", boxes, np.round(scores, 1), 50, iou_threshold=0.3, label="ties")
    record("non_max_suppression_with_scores", boxes, scores, 50, score_threshold=0.2, soft_nms_sigma=0.5)
    record("non_max_suppression_padded", boxes, scores, 90, iou_threshold=0.2, pad_to_max_output_size=True)
    record("combined_non_max_suppression", boxes.reshape(2, 100, 1, 4), floats(2, 100, 3), 5, 12)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def record_files():
    photo = Image.fromarray(rng.integers(0, 256, (4, 5, 3), "uint8")).resize((37, 29), Image.BICUBIC)
    accurate = {"oracle": {"dct_method": "INTEGER_ACCURATE"}, "within": 3}
    for label, image, options in [
        ("4:2:0", photo, {}),
        ("4:4:4", photo, {"subsampling": 0}),
        ("progressive", photo, {"progressive": True}),
        ("restarts", photo, {"restart_marker_rows": 1}),
        ("grey", photo.convert("L"), {}),
        ("CMYK", photo.convert("CMYK"), {}),
    ]:
        for channels in (0, 3):
            record("decode_jpeg", saved(image, "JPEG", **options), channels=channels, label=label, **accurate)
    record("decode_jpeg", saved(photo, "JPEG"), channels=1, label="luma", **accurate)
    record("extract_jpeg_shape", saved(photo.convert("L"), "JPEG"))
    palette = photo.quantize(16)
    for label, contents in [
        ("palette", saved(palette, "PNG")),
        ("palette with tRNS", saved(palette, "PNG", transparency=2)),
        ("RGB with tRNS", saved(photo, "PNG", transparency=photo.getpixel((0, 0)))),
        ("grey with tRNS", saved(photo.convert("L"), "PNG", transparency=photo.convert("L").getpixel((0, 0)))),
        ("1 bit", saved(photo.convert("1"), "PNG")),
        ("16 bits", saved(Image.fromarray(rng.integers(0, 65536, (5, 6), "uint16")), "PNG")),
    ]:
        # For fewer than 8 bits, TensorFlow adds an alpha of 2**bits - 1, which is not opaque.
        for channels in (0, 3) if label in ("palette", "1 bit") else (0, 3, 4):
            record("decode_png", contents, channels=channels, label=label, within=0)
    record("decode_png", saved(photo, "PNG"), channels=1, label="luma", within=1)
    frames = [palette.copy() for _ in range(3)]
    for index, frame in enumerate(frames):
        frame.paste(index, (5 * index, 3, 5 * index + 9, 12))
    animation = saved(frames[0], "GIF", save_all=True, append_images=frames[1:])
    record("decode_gif", animation, label="partial frames", within=0)
    record("decode_image", animation, expand_animations=False, dtype=tf.float32)
    record("decode_bmp", saved(photo, "BMP"), channels=4, within=0)


def record_random():
    record("stateless_uniform", [3, 5], [1, 2], family="random", minval=-2, maxval=3)
    record("stateless_uniform", [9], [1, 2], family="random", minval=-2, maxval=30, dtype=tf.int64)
    record("stateless_normal", [3, 5], [3, 4], family="random", mean=1, stddev=2)
    for dtype in (tf.float32, tf.float64):
        record("stateless_truncated_normal", [3001], [5, 6], family="random", dtype=dtype)
    record("stateless_categorical", floats(3, 6) * 3, 7, [7, 8], family="random", within=0)


for part in (record_geometry, record_colour, record_measures, record_suppression, record_files, record_random):
    part()
lines = "\n".join(json.dumps(call) for call in calls)
Path(__file__).with_name("image.jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))
