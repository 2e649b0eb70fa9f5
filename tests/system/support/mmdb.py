"""Writes small files in the MaxMind DB format: a binary tree of address bits, the records, and metadata."""

import ipaddress
import struct

STRING, DOUBLE, UINT16, UINT32, MAP, UINT64, ARRAY, FLOAT = 2, 3, 5, 6, 7, 9, 11, 15
# The largest size that fits in a value's first byte.
SHORT = 28
SEPARATOR = bytes(16)
METADATA_MARKER = b"\xab\xcd\xefMaxMind.com"


def head(kind, size):
    """A value's type and size, which may be up to 284."""
    short_size, more = (size, []) if size <= SHORT else (SHORT + 1, [size - SHORT - 1])
    start = [kind << 5 | short_size] if kind <= MAP else [short_size, kind - MAP]
    return bytes(start + more)


def packed(kind, layout, number):
    return head(kind, struct.calcsize(layout)) + struct.pack(layout, number)


def encode(value):
    """Bytes are taken to be encoded already."""
    if isinstance(value, dict):
        return head(MAP, len(value)) + b"".join(encode(key) + encode(one) for key, one in value.items())
    if isinstance(value, list):
        return head(ARRAY, len(value)) + b"".join(map(encode, value))
    if isinstance(value, str):
        return head(STRING, len(value.encode())) + value.encode()
    if isinstance(value, float):
        return packed(DOUBLE, ">d", value)
    return packed(UINT32, ">I", value) if isinstance(value, int) else value


def bits_of(text, ip_version):
    """An IPv6 tree has the IPv4 addresses below ::/96."""
    network = ipaddress.ip_network(text)
    width = 32 if ip_version == 4 else 128
    length = width - network.max_prefixlen + network.prefixlen
    return [int(bit) for bit in f"{int(network.network_address):0{width}b}"[:length]]


def database(records, ip_version, database_type):
    """`records` has one for each network, such as "192.0.2.0/24". No two may overlap."""
    # Each side of a node is None, the number of a node, or a record's offset in a tuple.
    nodes, data = [[None, None]], b""
    for network, record in records.items():
        *way, last = bits_of(network, ip_version)
        node = nodes[0]
        for bit in way:
            if node[bit] is None:
                node[bit] = len(nodes)
                nodes.append([None, None])
            node = nodes[node[bit]]
        node[last] = (len(data),)
        data += encode(record)

    def number_of(side):
        if isinstance(side, tuple):
            return len(nodes) + len(SEPARATOR) + side[0]
        return len(nodes) if side is None else side

    metadata = {
        "node_count": len(nodes),
        "record_size": packed(UINT16, ">H", 24),
        "ip_version": packed(UINT16, ">H", ip_version),
        "database_type": database_type,
        "languages": [],
        "binary_format_major_version": packed(UINT16, ">H", 2),
        "binary_format_minor_version": packed(UINT16, ">H", 0),
        "build_epoch": packed(UINT64, ">Q", 1),
        "description": {},
    }
    tree = b"".join(number_of(side).to_bytes(3) for node in nodes for side in node)
    return tree + SEPARATOR + data + METADATA_MARKER + encode(metadata)


def database_of(record):
    """With one record, for the IPv4 addresses from 128.0.0.0 on."""
    return database({"128.0.0.0/1": record}, 4, "Country")
