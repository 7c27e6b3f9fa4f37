"""Sparse tensors."""

import torch

from xcompat_probe import payload


def matrix():
    return torch.tensor([[0.0, 1.5, 0.0], [2.5, 0.0, -3.5]])


def densify(tensor):
    return tensor.to_dense()


@payload(use=densify)
def sparse_coo():
    """a sparse COO tensor"""
    return matrix().to_sparse()


@payload(use=densify)
def sparse_csr():
    """a sparse CSR tensor"""
    return matrix().to_sparse_csr()


@payload(use=densify)
def sparse_csc():
    """a sparse CSC tensor"""
    return matrix().to_sparse_csc()
