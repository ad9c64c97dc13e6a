"""Matrix products, Einsum, decompositions and solvers."""

from itertools import product

import numpy as np
import tensorflow as tf

from ._values import INF, NAN, Values, array

FLAGS = list(product([False, True], repeat=2))
# (dtype, batch shape, order)
SQUARES = [
    ("float32", [], 1),
    ("float32", [], 9),
    ("float32", [2], 4),
    ("float32", [2, 1, 2], 2),
    ("float32", [0], 3),
    ("float64", [2], 3),
    ("complex64", [], 3),
]
EQUATIONS = """
    ij,jk->ik  ij,kj->ki  bij,bjk->bik  i,i->  i,j->ij  ij,ij->ij  ij,j->i  ,ij->ji  ij,jk->  ij,kl->ik  ijk,kjl->li
    abc,cde->abde  aecd,abcd->acbe  acbe,aecd->abcd  abcd,cde->abe
    ij->ji  ijk->j  ij->  ii->  ii->i  i->ii  iji->j  iij,jk->ik  ij,jkk->iik
    ...ij,...jk->...ik  ...i,ij->...j  i...,i...->...  a...b,bc->c...a  ...ii->...i  ...ij->...ji  i...->...
""".split()


def adjoint(matrix):
    return np.conj(np.swapaxes(matrix, -1, -2))


def factor(v, shape, dtype):
    """Entries whose integer dot products stay in range, though int64 ones pass 2^53."""
    if "int" in dtype:
        largest = {"int8": 127, "uint8": 255, "int32": 9999, "int64": 2**29}[dtype]
        return v.ints(shape, 0 if dtype == "uint8" else -largest, largest, dtype)
    return v.normal(shape, dtype)


def conditioned(v, batch, rows, columns, dtype, hermitian=False, definite=True):
    """Matrices with well separated singular values between 1 and 3."""
    rank, wide = min(rows, columns), "complex128" if "complex" in dtype else "float64"
    left, right = (np.linalg.qr(v.normal([*batch, size, rank], wide))[0] for size in (rows, columns))
    spectrum = 1 + 2 * (np.arange(rank) + v.rng.uniform(0.2, 0.8, [*batch, 1, rank])) / rank
    if not definite:
        spectrum *= v.rng.choice([-1, 1], spectrum.shape)
    matrix = left * spectrum @ adjoint(left if hermitian else right)
    return array((matrix + adjoint(matrix)) / 2 if hermitian else matrix, dtype)


def products(r, v):
    def pair(batches, sizes, flags, dtypes):
        rows, inner, columns = sizes
        matrices = [[inner, rows] if flags[0] else [rows, inner], [columns, inner] if flags[1] else [inner, columns]]
        return [factor(v, batch + matrix, dtype) for batch, matrix, dtype in zip(batches, matrices, dtypes)]

    def flags():
        return v.pick(FLAGS)

    table = [("float32", v.rng.permutation([v.int(2, 4), v.int(5, 7), 17]), both) for both in FLAGS]
    table += [("float32", sizes, flags()) for sizes in ([1, 33, 3], [3, 67, 1], [5, 1, 9], [2, 0, 3], [0, 3, 2])]
    table += [(dtype, v.shape(3, 3, 5), flags()) for dtype in ["float64", "float16", "bfloat16", "int32", "int64"]]
    for dtype, sizes, both in [
        *table,
        ("complex64", v.shape(3), (True, False)),
    ]:  # MatMul transposes without conjugating
        a, b = pair([[], []], sizes, both, [dtype] * 2)
        r.case("MatMul", a=a, b=b, transpose_a=both[0], transpose_b=both[1])
    r.case(
        "MatMul", a=v.normal([v.int(33, 37), 67]), b=v.normal([67, v.int(33, 37)]), gradient=False
    )  # larger than a kernel's tile
    r.case("MatMul", a=array([[0, 1], [INF, 1], [NAN, 0]]), b=array([[INF, 0, -1], [1, 1, 1]]), gradient=False)
    r.error("MatMul", a=v.normal([2, 3]), b=v.normal([2, 3]))
    r.error("MatMul", a=v.normal([2, 3]), b=v.normal([3]))

    def batched(op, batches, dtypes, both, sizes=None, **options):
        x, y = pair(batches, sizes or v.shape(3, 2, 4), both, dtypes)
        r.case(op, x=x, y=y, adj_x=both[0], adj_y=both[1], **options)

    for both, dtype, batch in zip(FLAGS, ["float32", "complex64", "float32", "float64"], [[3], [2], [2, 2], []]):
        batched("BatchMatMul", [batch] * 2, [dtype] * 2, both)
    for both, batches in zip(FLAGS, [([2], [2]), v.broadcastable(2), ([3], []), ([], [2, 1])]):
        batched("BatchMatMulV2", batches, ["float32"] * 2, both)
    batched("BatchMatMulV2", ([2], [1]), ["float32"] * 2, flags(), [2, 17, 3])
    batched("BatchMatMulV2", ([2, 1, 2], [2, 1]), ["float32"] * 2, flags(), [2, 3, 2])
    batched("BatchMatMulV2", ([0], [1]), ["float32"] * 2, flags())
    batched("BatchMatMulV2", ([2], [2]), ["float32"] * 2, flags(), [2, 0, 3])
    for dtype, both in [("float16", flags()), ("int32", flags()), ("complex64", (True, True))]:
        batched("BatchMatMulV2", ([2], [1]), [dtype] * 2, both)
    for *dtypes, out in [
        ["float32"] * 3,
        ["bfloat16"] * 3,
        ["int64"] * 3,
        ["int8", "int8", "int32"],
        ["uint8", "int8", "int32"],
    ]:
        batched("BatchMatMulV3", v.broadcastable(2), dtypes, flags(), Tout=tf.as_dtype(out))
    r.error("BatchMatMul", x=v.normal([2, 2, 3]), y=v.normal([1, 3, 2]))
    r.error("BatchMatMulV2", x=v.normal([2, 2, 3]), y=v.normal([3, 3, 2]))
    r.error("BatchMatMulV3", x=v.normal([2, 2, 3]), y=v.normal([2, 2, 3]), Tout=tf.float32)


def einsum(r, v):
    def contract(equation, dtype):
        terms = [term.replace("...", ".") for term in equation.split("->")[0].split(",")]
        sizes = {label: [v.int(2, 3)] for label in "abcdeijkl"}
        shapes = [
            sum((batch if label == "." else sizes[label] for label in term), [])
            for term, batch in zip(terms, v.broadcastable(2))
        ]
        lone_sum = equation.endswith("->")
        r.case(
            "Einsum",
            inputs=[v.uniform(shape, 0.5, 2, dtype) if lone_sum else factor(v, shape, dtype) for shape in shapes],
            equation=equation,
        )

    for equation in EQUATIONS:
        contract(equation, "float64" if equation.startswith(",") else "float32")
    for dtype in ["float64", "float16", "bfloat16", "int32", "int64", "complex64"]:
        contract(v.pick(["bij,bjk->bik", "abc,cde->abde", "...ij,...kj->...ik"]), dtype)
    r.case("Einsum", inputs=[v.normal([2, 0]), v.normal([0, 3])], equation="ij,jk->ik")
    r.error("Einsum", inputs=[v.normal([2, 3]), v.normal([2, 3])], equation="ij,jk->ik")
    r.error("Einsum", inputs=[v.normal([2, 3, 2])], equation="ij->ji")


def keep_first_output(r):
    """Without their vectors, Svd and SelfAdjointEigV2 leave the other outputs uninitialised."""
    del r.cases[-1]["outputs"][1:]


def decompositions(r, v):
    for dtype, batch, order in SQUARES:

        def matrix(**options):
            return conditioned(v, batch, order, order, dtype, **options)

        r.case("Cholesky", input=matrix(hermitian=True))
        r.case("MatrixInverse", input=matrix(), adjoint=v.flag())
        r.case("MatrixDeterminant", input=matrix())
        r.case("LogMatrixDeterminant", input=matrix(), gradient=False)
        r.case("Lu", input=matrix(), output_idx_type=v.pick([tf.int32, tf.int64]), gradient=False)
        if order < 9:
            r.case("MatrixSquareRoot", input=matrix(hermitian=True) + matrix() / 4, slack=2)
        r.case("SelfAdjointEigV2", input=matrix(hermitian=True, definite=False), compute_v=False, slack=2)
        keep_first_output(r)
        r.case(
            "Svd",
            input=conditioned(v, batch, *v.rng.permutation([order, order + v.int(0, 2)]), dtype),
            compute_uv=False,
            slack=2,
        )
        keep_first_output(r)
    upper = np.triu(v.normal([4, 4]), 1)  # only the lower triangle is read
    r.case("Cholesky", input=conditioned(v, [], 4, 4, "float32", hermitian=True) + upper, gradient=False)
    r.case(
        "SelfAdjointEigV2",
        input=conditioned(v, [], 4, 4, "float32", hermitian=True) + upper,
        compute_v=False,
        gradient=False,
    )
    keep_first_output(r)
    r.case("Svd", input=np.outer(v.nonzero([4]), v.nonzero([3])), compute_uv=False, gradient=False)
    keep_first_output(r)
    swaps = np.roll(np.diag(v.nonzero([4], 1.2, 3)), v.int(1, 3), 0)  # zeros on the diagonal demand pivoting
    singular = array([[1, 2, 3], [2, 4, 6], [0, 1, 1]])
    for op in ["MatrixInverse", "MatrixDeterminant", "LogMatrixDeterminant", "Lu"]:
        r.case(op, input=swaps, gradient=op.startswith("Matrix"))
    for op in ["MatrixInverse", "MatrixDeterminant", "Cholesky"]:
        r.case(op, input=v.normal([0, 0]), gradient=False)
    r.case("MatrixDeterminant", input=singular, gradient=False)
    r.case(
        "LogMatrixDeterminant", input=1e15 * conditioned(v, [], 5, 5, "float32"), gradient=False
    )  # the determinant would overflow
    r.error("MatrixInverse", input=singular)
    for op in [
        "Cholesky",
        "MatrixInverse",
        "MatrixDeterminant",
        "LogMatrixDeterminant",
        "Lu",
        "MatrixSquareRoot",
        "SelfAdjointEigV2",
    ]:
        r.error(op, input=v.normal([2, 3]))
    r.error("Svd", input=v.normal([3]))


def solvers(r, v):
    def triangular(batch, order, dtype):  # the other triangle holds values too, which must be ignored
        return array(
            v.normal([*batch, order, order], dtype, 0.3) + 2 * np.eye(order) * v.rng.choice([-1, 1], order), dtype
        )

    for position, (dtype, batch, order) in enumerate(SQUARES):

        def rhs(rows=order):
            return v.normal([*batch, rows, v.int(1, 3)], dtype)

        lower, conjugate = FLAGS[position % 4]
        r.case("MatrixSolve", matrix=conditioned(v, batch, order, order, dtype), rhs=rhs(), adjoint=v.flag())
        r.case(
            "MatrixTriangularSolve",
            matrix=triangular(batch, order, dtype),
            rhs=rhs(),
            lower=not lower,
            adjoint=not conjugate,
        )
        if order > 1:
            bands = v.normal([*batch, 3, order], dtype, 0.5) + array([[0], [4], [0]], dtype)
            r.case("TridiagonalSolve", diagonals=bands, rhs=rhs(), partial_pivoting=v.flag())
            rows = dict(zip(["superdiag", "maindiag", "subdiag"], np.split(v.normal([*batch, 3, order], dtype), 3, -2)))
            r.case("TridiagonalMatMul", **rows, rhs=rhs())
    first, second = v.broadcastable(2)
    r.case(
        "MatrixTriangularSolve", matrix=triangular(first, 3, "float32"), rhs=v.normal([*second, 3, 2]), lower=v.flag()
    )
    r.case("MatrixSolve", matrix=np.roll(np.diag(v.nonzero([4])), 1, 0), rhs=v.normal([4, 2]))
    # (dtype, batch shape, rows, columns, regulariser, fast); the slow method has neither a regulariser nor a gradient
    for dtype, batch, rows, columns, l2, fast in [
        ("float32", [], 7, 3, 0, True),
        ("float32", [2], 3, 5, 0, True),
        ("float32", [2], 5, 3, 0.5, True),
        ("float64", [], 2, 4, 0.1, True),
        ("float32", [], 6, 4, 0, False),
        ("float64", [2], 3, 5, 0, False),
        ("complex64", [], 4, 3, 0, True),
    ]:
        r.case(
            "MatrixSolveLs",
            matrix=conditioned(v, batch, rows, columns, dtype),
            rhs=v.normal([*batch, rows, 2], dtype),
            l2_regularizer=array(l2, "float64"),
            fast=fast,
            gradient=fast,
            slack=2,
        )
    r.error("MatrixSolve", matrix=array([[1, 2], [2, 4]]), rhs=v.normal([2, 1]))
    for op in ["MatrixSolve", "MatrixTriangularSolve"]:
        r.error(op, matrix=triangular([], 3, "float32"), rhs=v.normal([2, 1]))
    r.error("MatrixSolveLs", matrix=v.normal([4, 2]), rhs=v.normal([2, 1]), l2_regularizer=array(0, "float64"))
    r.error("TridiagonalSolve", diagonals=v.normal([2, 4]), rhs=v.normal([4, 1]))


def record(r):
    for group in (products, einsum, decompositions, solvers):
        group(r, Values(r.rng))
