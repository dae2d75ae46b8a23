#!/usr/bin/env node
import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { describeProto, renderMessages, writeFiles } from "./messages.js";
import { generatePackets, hasPackets } from "./packets.js";
import { findGenerator } from "./python.js";
import { GeneratorError } from "./support.js";

const USAGE = `usage: tickroom-gen [GAME.proto] [--lock FILE] [--schema FILE] --out DIR

Writes TypeScript for a game's messages, calls and packets, and for its replicated state.

  --out DIR             where to write
  --lock FILE           the server's lock, which has the packets' ids. It is never changed
  --ids-from-enum NAME  take the ids from this enum, if the server does
  --recv A_,B_          how the names of packets from the server begin (default: S_)
  --send A_,B_          how the names of packets to the server begin (default: C_)
  --name NAME           the handler's interface, in NAME.ts (default: GameHandler, for Game.proto)
  -I DIR                look here for imports; it may be repeated
  --schema FILE         write State.ts from the server's schema, which is JSON
  --protoc FILE         the protoc to run (default: from PATH)

Packets and --schema need Python 3.11 with protobuf and jinja2. The variable PYTHON chooses which one runs.`;

const GENERATOR_FOLDER = fileURLToPath(new URL("../generator", import.meta.url));
const TEXT_FLAGS = ["out", "lock", "ids-from-enum", "recv", "send", "name", "schema", "protoc"];
const FLAGS = {
    ...Object.fromEntries(TEXT_FLAGS.map((flag) => [flag, { type: "string" }])),
    "import-dir": { type: "string", short: "I", multiple: true },
    help: { type: "boolean", short: "h" },
};

const misuse = (fault) => new GeneratorError(`${fault}\nRun tickroom-gen --help for the flags.`);

function parseCommandLine() {
    try {
        return parseArgs({ options: FLAGS, allowPositionals: true });
    } catch (error) {
        throw misuse(error.message);
    }
}

function readOptions({ values, positionals }) {
    const [proto] = positionals;
    const { out, lock, schema, recv = "S_", send = "C_", protoc = "protoc" } = values;
    const { "ids-from-enum": idsFromEnum, "import-dir": importFolders = [] } = values;
    if (positionals.length > 1) throw misuse("give one .proto file; the files that it imports are found from it");
    if (!proto && !schema) throw misuse("give a .proto file, --schema FILE, or both");
    if (!proto && (lock || idsFromEnum)) throw misuse("--lock and --ids-from-enum need the .proto file");
    if (!out) throw misuse("give --out DIR, the folder to write to");

    const find = (path) => statSync(path, { throwIfNoEntry: false });
    for (const file of [proto, lock, schema])
        if (file !== undefined && !find(file)?.isFile()) throw new GeneratorError(`${file}: there is no such file`);
    for (const folder of importFolders)
        if (!find(folder)?.isDirectory()) throw new GeneratorError(`${folder}: there is no such folder`);

    const name = values.name ?? `${basename(proto ?? "", ".proto").replace(/^(?=\d)|\W/g, "_")}Handler`;
    return { proto, out, lock, schema, recv, send, protoc, idsFromEnum, importFolders, name };
}

/** Returns the names of the files. */
function generate(options) {
    const { proto, schema, out } = options;
    const descriptors = proto && describeProto(proto, options.importFolders, options.protoc);
    const withPackets = proto && hasPackets(descriptors.at(-1), options);
    const runGenerator = (withPackets || schema) && findGenerator(GENERATOR_FOLDER);
    const messages = proto ? renderMessages(descriptors) : [];

    // The packets are first, so that a lock which does not match leaves the folder as it was.
    const names = messages.map(({ name }) => name);
    if (withPackets) {
        generatePackets(runGenerator, options);
        names.push(`${options.name}.ts`);
    }
    writeFiles(out, messages);
    if (schema) {
        runGenerator(["--lang", "ts", "--schema", schema, "--output", "State", "--out-dir", out]);
        names.push("State.ts");
    }
    return names;
}

try {
    const commandLine = parseCommandLine();
    if (commandLine.values.help) {
        console.log(USAGE);
    } else {
        const options = readOptions(commandLine);
        for (const name of generate(options)) console.log(join(options.out, name));
    }
} catch (error) {
    // An error with a syscall is the file system's, such as a folder that cannot be written.
    if (!(error instanceof GeneratorError || error.syscall)) throw error;
    console.error(`tickroom-gen: ${error.message}`);
    process.exitCode = 1;
}
