import argparse
import sys
from pathlib import Path

import jinja2

from packet_generator.errors import GeneratorError
from packet_generator.schema import read_schema

FIRST_ID = 1000


def main() -> int:
    parser = argparse.ArgumentParser(prog="tickroom-packets")
    parser.add_argument("--path", type=Path, required=True)
    parser.add_argument("--output", required=True)
    parser.add_argument("--recv", required=True)
    parser.add_argument("--send", required=True)
    parser.add_argument("--out-dir", type=Path, default=Path())
    parser.add_argument("--namespace", default="")
    parser.add_argument("--session", default="tickroom::GameSession")
    parser.add_argument("--protoc", default="protoc")
    args = parser.parse_args()
    try:
        schema = read_schema(args.path, args.protoc)
    except GeneratorError as error:
        print(error, file=sys.stderr)
        return 1

    chosen = [message for message in schema.messages if message.name.startswith((args.recv, args.send))]
    packets = [
        {"id": number, "name": message.name, "may_hold_strings": message.may_hold_strings}
        for number, message in enumerate(chosen, FIRST_ID)
    ]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("packet_generator"),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    text = templates.get_template("handler.h.j2").render(
        schema=schema,
        output=args.output,
        namespace=args.namespace,
        session=args.session,
        packets=packets,
        received=[packet for packet in packets if str(packet["name"]).startswith(args.recv)],
        sent=[packet for packet in packets if str(packet["name"]).startswith(args.send)],
    )
    (args.out_dir / f"{args.output}.h").write_text(text, encoding="utf-8")
    return 0
