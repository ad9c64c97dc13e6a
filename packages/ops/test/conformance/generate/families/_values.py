"""Small random inputs. Dtypes are given by name; every draw comes from the recorder's generator."""

import numpy as np
import tensorflow as tf

NAN, INF = float("nan"), float("inf")
SIMD_SIZES = (17, 33, 67)  # one past, or a few past, a whole number of vector registers


def array(values, dtype="float32"):
    """`values` as a NumPy array of the named TensorFlow dtype, bfloat16 included."""
    return np.asarray(values, dtype=tf.as_dtype(dtype).as_numpy_dtype)


class Values:
    """Input builders: `v = Values(r.rng)`, then `v.normal(v.shape(3))`."""

    def __init__(self, rng):
        self.rng = rng

    def int(self, low, high):
        """A Python int in [low, high], both ends included."""
        return int(self.rng.integers(low, high + 1))

    def flag(self):
        return bool(self.rng.integers(2))

    def pick(self, options):
        return options[self.int(0, len(options) - 1)]

    def permutation(self, count):
        return self.rng.permutation(count).tolist()

    def shape(self, rank, low=2, high=4):
        return [self.int(low, high) for _ in range(rank)]

    def empty_shape(self, rank):
        """A shape with one zero dimension."""
        return self.rng.permutation([0] + self.shape(rank - 1)).tolist()

    def broadcastable(self, rank):
        """Two shapes that each stretch along an axis of the other; one of them may also lack a leading axis."""
        sizes, order = self.shape(rank, 2, 4 if rank < 4 else 3), self.permutation(rank)
        first, second = ([1 if axis in order[side::3] else size for axis, size in enumerate(sizes)] for side in (0, 1))
        return first[first[0] == 1 :], second

    def axis(self, rank):
        """A valid axis, negative half of the time."""
        return self.int(-rank, rank - 1)

    def axes(self, rank, count):
        """Distinct axes in any order, each negative half of the time."""
        return [axis - rank * self.flag() for axis in self.permutation(rank)[:count]]

    def normal(self, shape, dtype="float32", scale=1.0):
        values = self.rng.standard_normal(shape)
        if dtype.startswith("complex"):
            values = values + 1j * self.rng.standard_normal(shape)
        return array(scale * values, dtype)

    def uniform(self, shape, low=0.0, high=1.0, dtype="float32"):
        return array(self.rng.uniform(low, high, shape), dtype)

    def nonzero(self, shape, low=0.5, high=2.0, dtype="float32"):
        """Magnitudes in [low, high) with random signs."""
        return array(self.rng.uniform(low, high, shape) * self.rng.choice([-1, 1], shape), dtype)

    def distinct(self, shape, dtype="float32"):
        """Shuffled values about zero with no ties, exact in every float dtype up to 256 elements."""
        count = int(np.prod(shape))
        values = self.rng.permutation(count) - (0 if dtype.startswith("uint") else count // 2)
        return array((values if "int" in dtype else (values + 0.5) / 4).reshape(shape), dtype)

    def ints(self, shape, low, high, dtype="int32"):
        """Integers in [low, high], both ends included."""
        return array(
            self.rng.integers(low, high, shape, dtype="uint64" if dtype == "uint64" else "int64", endpoint=True), dtype
        )

    def bools(self, shape, probability=0.5):
        return np.asarray(self.rng.random(shape) < probability)

    def strings(self, shape, alphabet="abcxyz é", longest=4):
        words = [
            "".join(self.pick(alphabet) for _ in range(self.int(0, longest))).encode()
            for _ in range(int(np.prod(shape)))
        ]
        return np.array(words, dtype=object).reshape(shape)

    def any(self, shape, dtype="float32"):
        """Typical values of any dtype. Integers span the whole type, so 64-bit ones lie beyond 2^53."""
        if dtype == "bool":
            return self.bools(shape)
        if dtype == "string":
            return self.strings(shape)
        if "int" in dtype:
            return self.ints(shape, np.iinfo(dtype).min, np.iinfo(dtype).max, dtype)
        return self.normal(shape, dtype)
