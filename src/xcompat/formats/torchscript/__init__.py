"""TorchScript archives, read as data: their code is parsed, and nothing in them is run or imported."""
