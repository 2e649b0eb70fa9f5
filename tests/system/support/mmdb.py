import struct


def database_of(record):
    """In MaxMind's format, with one record for the IPv4 addresses from 128.0.0.0 on."""

    def encode(value):
        if isinstance(value, dict):
            return bytes([0xE0 + len(value)]) + b"".join(encode(k) + encode(v) for k, v in value.items())
        return bytes([0x40 + len(value)]) + value.encode() if isinstance(value, str) else value

    def u16(number):
        return b"\xa2" + struct.pack(">H", number)

    metadata = {
        "node_count": b"\xc1\x01",
        "record_size": u16(24),
        "ip_version": u16(4),
        "database_type": "Country",
        "languages": b"\x00\x04",
        "binary_format_major_version": u16(2),
        "binary_format_minor_version": u16(0),
        "build_epoch": b"\x01\x02\x01",
        "description": {},
    }
    tree = (1).to_bytes(3) + (17).to_bytes(3) + bytes(16)
    return tree + encode(record) + b"\xab\xcd\xefMaxMind.com" + encode(metadata)
