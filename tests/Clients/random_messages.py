"""Seeded random messages of any type, and their values as CSharp/Codecs.cs describes them."""

import struct

from google.protobuf.descriptor import FieldDescriptor as Field

BITS = {Field.CPPTYPE_INT32: 31, Field.CPPTYPE_UINT32: 32, Field.CPPTYPE_INT64: 63, Field.CPPTYPE_UINT64: 64}
FLOATS = [0.0, -0.0, 1.5, float("inf"), -3e38, 1e-44]


def is_map(field):
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def random_value(field, dice):
    if bits := BITS.get(field.cpp_type):
        value = dice.choice([0, 2**bits - 1, dice.getrandbits(dice.randint(1, bits))])
        return ~value if bits % 2 == 1 and dice.random() < 0.5 else value
    if field.enum_type:
        return dice.choice([12345, *field.enum_type.values_by_number])
    if field.type == Field.TYPE_STRING:
        return "".join(dice.choices("a\0é한😀", k=dice.choice([0, 1, 5, 130])))
    if field.type == Field.TYPE_BYTES:
        return dice.randbytes(dice.choice([0, 1, 127, 128, 300] * 10 + [17000]))
    return dice.random() < 0.5 if field.type == Field.TYPE_BOOL else dice.choice([*FLOATS, dice.uniform(-1e6, 1e6)])


def fill(message, dice, share=0.5):
    message.SetInParent()
    for field in message.DESCRIPTOR.fields:
        if field.label != Field.LABEL_REQUIRED and dice.random() > share:
            continue
        held = getattr(message, field.name)
        if is_map(field):
            key, value = field.message_type.fields
            for name in [random_value(key, dice) for _ in range(3)]:
                if value.message_type:
                    fill(held[name], dice)
                else:
                    held[name] = random_value(value, dice)
        elif field.label == Field.LABEL_REPEATED:
            for _ in range(dice.choice([1, 3, 20])):
                fill(held.add(), dice) if field.message_type else held.append(random_value(field, dice))
        elif field.message_type:
            fill(held, dice, share * 0.7)
        else:
            setattr(message, field.name, random_value(field, dice))
    return message


def describe_value(field, value):
    if field.message_type:
        return describe(value)
    if field.type in (Field.TYPE_FLOAT, Field.TYPE_DOUBLE):
        return struct.pack("<f" if field.type == Field.TYPE_FLOAT else "<d", value).hex()
    if isinstance(value, str | bytes):
        return (value.encode() if isinstance(value, str) else value).hex() or "-"
    return str(int(value))


def describe_field(message, field):
    held = getattr(message, field.name)
    if is_map(field):
        key, value = field.message_type.fields
        return joined(sorted(f"{describe_value(key, name)}:{describe_value(value, held[name])}" for name in held))
    if field.label == Field.LABEL_REPEATED:
        return joined(describe_value(field, item) for item in held)
    return "none" if field.has_presence and not message.HasField(field.name) else describe_value(field, held)


def describe(message):
    return joined(
        describe_field(message, field) for field in sorted(message.DESCRIPTOR.fields, key=lambda it: it.number)
    )


def joined(parts):
    return f"({','.join(parts)})"
