"""torch's first container, which xcompat does not write: a tar of `storages`, `tensors` and `pickle`."""
