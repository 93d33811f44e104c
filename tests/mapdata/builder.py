"""Writes a map's data without the product's help."""

import json
import struct

import doo_support


def i32(*numbers):
    return struct.pack(f"<{len(numbers)}i", *numbers)


def _value(field, value, has_levels):
    type_ = {int: 0, float: 2, bytes: 3, str: 3}[type(value)]
    body = _string(value) if type_ == 3 else struct.pack("<f" if type_ else "<i", value)
    return field.encode() + i32(type_) + i32(1, 0) * has_levels + body + i32(0)


def _string(text):
    return (text.encode() if isinstance(text, str) else text) + b"\0"


def objects(suffix, entries, version=2):
    """`entries` maps "h000:hfoo", or "hfoo" for a changed stock object, to its fields, or to a list of sets of them."""
    tables = [[], []]
    for key, fields in entries.items():
        own, _, base = key.partition(":")
        sets = fields if isinstance(fields, list) else [fields]
        data = (base + own).encode() if base else own.encode() + i32(0)
        data += i32(len(sets)) * (version == 3)
        for flag, values in enumerate(sets):
            data += i32(flag) * (version == 3) + i32(len(values))
            data += b"".join(_value(*value, suffix in (".w3a", ".w3d", ".w3q")) for value in values.items())
        tables[bool(base)].append(data)
    return i32(version) + b"".join(i32(len(table)) + b"".join(table) for table in tables)


def imports(*paths, flag=13):
    return i32(1, len(paths)) + b"".join(bytes([flag]) + _string(path) for path in paths)


def strings(texts):
    entries = (f"STRING {number}\r\n// A comment {{\r\n{{\r\n{text}\r\n}}\r\n\r\n" for number, text in texts.items())
    return "".join(entries).encode("utf-8-sig")


def info(version=25, game=(1, 31), loading_screen="", stock_screen=-1):
    data = i32(version, 1, 6052) + i32(*game, 0, 0) * (version >= 27) + b"Arena\0Author\0About\0Any\0"
    data += bytes(32) + i32(6, 6, 4, 8) + i32(52, 52) + i32(0) + b"L" + i32(stock_screen) + i32(1) * (version >= 39)
    return data + _string(loading_screen) * (version > 18) + b"Text\0Title\0Subtitle\0" + i32(0)


def terrain(width, height, west, south):
    return b"W3E!" + i32(11) + b"L" + i32(0, 1) + b"Ldrt" + struct.pack("<3i2f", 0, width + 1, height + 1, west, south)


def placements(*types, key="doodads"):
    records = [{"type": each} for each in types]
    header = {"formatVersion": 1, "version": 8, "subversion": 11, "hasSkins": True}
    return doo_support.dumps(doo_support.from_json(json.dumps(header | {key: records})))


def write_map(root, files):
    """A map as a folder. It gets a `war3map.w3i` unless `files` has one."""
    return write_files(root, {"war3map.w3i": info()} | files)


def write_files(root, files):
    for name, data in files.items():
        path = root / name.replace("\\", "/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    return root


GATE = "Gold [gate](x) *of* Øl"
NAMED_PLACEMENTS = {
    "war3map.w3i": info(31, (1, 32)),
    "war3map.doo": placements("LTlt", "D000", "B000"),
    "war3map.w3d": objects(".w3d", {"D000:LRrk": {"dnam": "TRIGSTR_007"}}),
    "war3map.w3b": objects(".w3b", {"B000:LTlt": {"bnam": "Old oak"}}),
    "war3map.wts": strings({7: f"|cffffcc00{GATE}|r"}),
}
