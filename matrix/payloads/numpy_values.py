"""numpy's arrays and scalars."""

import numpy

from xcompat_probe import payload


@payload(depends=["numpy"], settings="all")
def numpy_array():
    """a numpy array"""
    return numpy.arange(6, dtype="float32").reshape(2, 3) / 4


@payload(depends=["numpy"])
def numpy_fortran():
    """a column-major numpy array"""
    return numpy.asfortranarray(numpy.arange(6, dtype="int64").reshape(2, 3))


@payload(depends=["numpy"])
def numpy_scalar():
    """numpy scalars, as a metric often is"""
    return {"best_score": numpy.float64(0.875), "step": numpy.int64(300)}
