"""Fourier transforms and the ops that build and take apart complex numbers."""

import numpy as np
import tensorflow as tf

from ._values import INF, NAN, SIMD_SIZES, Values, array


def lengths(v, rank):
    """Transform sizes: powers of two, primes and mixed radices, with odd and even last axes."""
    return {
        1: [[v.pick([32, 64])], [v.pick(SIMD_SIZES[::2])], [v.pick([12, 20, 30])], [v.pick([9, 15, 21])], [2], [1]],
        2: [[4, 8], [v.int(2, 6), v.pick([3, 5, 7])], [v.pick([3, 5]), 6], [1, v.int(2, 5)]],
        3: [[2, 4, 4], [*v.shape(2, 2, 3), v.pick([3, 5])], [3, v.int(1, 2), 6], [2, 2, 2]],
    }[rank]


def transforms(r, v):
    for rank, suffix in [(1, ""), (2, "2D"), (3, "3D")]:
        axes = range(-rank, 0)
        for position, size in enumerate(lengths(v, rank)):
            real, complex_ = ("float64", "complex128") if position == 2 else ("float32", "complex64")
            shape = (v.shape(v.int(1, 2), 1, 2) if np.prod(size) < 24 else []) + size
            r.case(f"FFT{suffix}", input=v.normal(shape, complex_))
            r.case(f"IFFT{suffix}", input=v.normal(shape, complex_))
            r.case(f"RFFT{suffix}", input=v.normal(shape, real), fft_length=size, Tcomplex=tf.as_dtype(complex_))
            spectrum = array(
                np.fft.rfftn(v.normal(shape, "float64"), axes=axes), complex_
            )  # only a real signal's has a defined inverse
            r.case(f"IRFFT{suffix}", input=spectrum, fft_length=size, Treal=tf.as_dtype(real))
        size = v.shape(rank, 2, 4)
        spectrum = array(np.fft.rfftn(v.normal(size), axes=axes), "complex64")
        r.case(
            f"RFFT{suffix}", input=v.normal(np.add(size, v.ints([rank], 1, 2))), fft_length=size
        )  # longer inputs are cropped
        r.case(f"IRFFT{suffix}", input=np.concatenate([spectrum, spectrum], -1), fft_length=size)
        r.case(f"RFFT{suffix}", input=v.normal([0, *size]), fft_length=size)
        r.error(f"RFFT{suffix}", input=v.normal(size), fft_length=[length + 1 for length in size])
        r.error(f"IRFFT{suffix}", input=spectrum, fft_length=[*size, 2])
        for op in ["FFT", "IFFT"]:
            r.case(op + suffix, input=v.normal([0, *size], "complex64"))
            r.error(op + suffix, input=v.normal(size[1:], "complex64"))


def complex_parts(r, v):
    samples = [
        ("float32", [17]),
        ("float32", v.shape(5, 1, 2)),
        ("float32", []),
        ("float32", [0, 2]),
        ("float64", v.shape(2)),
    ]
    for real, shape in samples:
        complex_ = "complex64" if real == "float32" else "complex128"
        for op in ["Real", "Imag", "Angle"]:
            r.case(op, input=v.normal(shape, complex_), Tout=tf.as_dtype(real), slack=int(op == "Angle"))
        r.case("ComplexAbs", x=v.normal(shape, complex_), Tout=tf.as_dtype(real))
        r.case("Conj", input=v.normal(shape, complex_), slack=0)
        r.case("Complex", real=v.normal(shape, real), imag=v.normal(shape, real), Tout=tf.as_dtype(complex_), slack=0)
    first, second = v.broadcastable(3)
    r.case("Complex", real=v.normal(first), imag=v.normal(second), slack=0)
    r.error("Complex", real=v.normal([2]), imag=v.normal([3]))
    for scale in [1e25, 1e-25]:  # the squares leave the range of float32
        r.case("ComplexAbs", x=v.normal([9], "complex64", scale))
    r.case("ComplexAbs", x=array([complex(-INF, 1), complex(1, INF), complex(NAN, 1), 0], "complex64"))
    r.case("Angle", input=array([0, 1, 1j, -1j, complex(-1, 0.0), complex(-1, -0.0), complex(-INF, INF)], "complex64"))


def record(r):
    for group in (transforms, complex_parts):
        group(r, Values(r.rng))
