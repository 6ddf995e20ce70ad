"""A model as plain data: a signature, a format version, a checksum, a JSON outline and raw arrays."""

import hashlib
import json
import struct
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from scipy import sparse

from classifier.errors import ClassifierError, DamagedModel

FORMAT_VERSION = 1
_SIGNATURE = b"NEWSDESK-MODEL\n"
_HEAD = struct.Struct(f"<{len(_SIGNATURE)}sH32s")
_LENGTH = struct.Struct("<Q")


def pack(value: Any) -> bytes:
    """Write nested dataclasses, lists, mappings, arrays and JSON values."""
    arrays: list[np.ndarray] = []

    def outline(part: Any) -> Any:
        if isinstance(part, np.ndarray):
            arrays.append(np.ascontiguousarray(part))
            return {"array": part.dtype.str, "shape": part.shape}
        if isinstance(part, sparse.csr_array):
            return {"sparse": [outline(a) for a in (part.data, part.indices, part.indptr)], "shape": part.shape}
        if is_dataclass(part):
            return {
                "type": type(part).__name__,
                "fields": {f.name: outline(getattr(part, f.name)) for f in fields(part)},
            }
        if isinstance(part, Mapping):
            return {"mapping": {key: outline(item) for key, item in part.items()}}
        if isinstance(part, list | tuple) and part and not isinstance(part[0], str):
            return [outline(item) for item in part]
        return part

    text = json.dumps(outline(value), separators=(",", ":")).encode()
    body = b"".join([_LENGTH.pack(len(text)), text, *(array.tobytes() for array in arrays)])
    return _HEAD.pack(_SIGNATURE, FORMAT_VERSION, hashlib.sha256(body).digest()) + body


def unpack(data: bytes, types: Iterable[type]) -> Any:
    """Read what `pack` wrote, building no class but the given ones."""
    if len(data) < _HEAD.size or bytes(data[: len(_SIGNATURE)]) != _SIGNATURE:
        raise DamagedModel("This is not a Newsdesk model.")
    _, version, checksum = _HEAD.unpack(data[: _HEAD.size])
    if version != FORMAT_VERSION:
        raise DamagedModel(f"The model has format {version}, and this version of Newsdesk reads {FORMAT_VERSION}.")
    body = memoryview(data)[_HEAD.size :]
    if hashlib.sha256(body).digest() != checksum:
        raise DamagedModel("The model is damaged: its checksum does not match its contents.")
    classes, position = {kind.__name__: kind for kind in types}, 0

    def take(size: int) -> memoryview:
        nonlocal position
        position += size
        return body[position - size : position]

    def build(part: dict[str, Any]) -> Any:
        if isinstance(part.get("array"), str):
            kind = np.dtype(part["array"])
            return np.frombuffer(take(kind.itemsize * int(np.prod(part["shape"]))), kind).reshape(part["shape"]).copy()
        if "sparse" in part:
            return sparse.csr_array(tuple(map(restore, part["sparse"])), shape=tuple(part["shape"]))
        if "mapping" in part:
            return {key: restore(item) for key, item in part["mapping"].items()}
        return classes[part["type"]](**{name: restore(item) for name, item in part["fields"].items()})

    def restore(part: Any) -> Any:
        if isinstance(part, list) and part and not isinstance(part[0], str):
            return [restore(item) for item in part]
        return build(part) if isinstance(part, dict) else part

    try:
        return restore(json.loads(bytes(take(*_LENGTH.unpack(take(_LENGTH.size))))))
    except (ClassifierError, KeyError, TypeError, ValueError, struct.error) as error:
        raise DamagedModel("The model is damaged: its contents cannot be read.") from error
