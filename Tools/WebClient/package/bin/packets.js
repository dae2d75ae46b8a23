// Generates a game's packet ids, dispatch and encode. The ids are the server's to give, so its lock is only read.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GeneratorError, withScratchFolder } from "./support.js";

/** Whether the file has packets. It throws if it has some with no source of ids, or a source of ids and no packets. */
export function hasPackets(descriptor, { proto, recv, send, lock, idsFromEnum }) {
    const prefixes = `${recv},${send}`.split(",").map((prefix) => prefix.trim());
    const packet = descriptor.messageType.find(({ name }) => prefixes.some((prefix) => name.startsWith(prefix)));
    if (packet && !lock && !idsFromEnum)
        throw new GeneratorError(
            `${proto} has packets, such as ${packet.name}, and their ids must be the server's. ` +
                "Give the server's lock with --lock FILE, or the enum of ids with --ids-from-enum NAME.",
        );
    if (!packet && (lock || idsFromEnum))
        throw new GeneratorError(
            `${proto} has no message whose name starts with ${prefixes.join(" or ")}. Give the packets' prefixes ` +
                `with --recv and --send, or leave out ${lock ? "--lock" : "--ids-from-enum"} for a file with only calls.`,
        );
    return packet !== undefined;
}

/** The entries of a lock, each as its words: an id, a name and perhaps "retired". */
function readEntries(path) {
    // The zeros are those of a lock that was saved as UTF-16.
    const lines = readFileSync(path, "latin1")
        .replaceAll("\0", "")
        .split(/[\r\n]/);
    return lines.map((line) => line.split("#")[0].trim().split(/\s+/)).filter(([id]) => /^\d+$/.test(id));
}

function requireUnchanged(copy, { proto, lock }) {
    if (readFileSync(copy).equals(readFileSync(lock))) return;
    const before = new Set(readEntries(lock).map(String));
    const faults = readEntries(copy)
        .filter((entry) => !before.has(String(entry)))
        .map(([, name, retired]) => `  ${name} ${retired ? `is missing from ${proto}` : "has no id in the lock"}\n`);
    throw new GeneratorError(
        `${lock} does not match ${proto}:\n${faults.join("")}` +
            "Only the server's build changes a lock. Build the server, and take both files from it.",
    );
}

export function generatePackets(runGenerator, options) {
    const { proto, importFolders, protoc, recv, send, name, out, lock, idsFromEnum } = options;
    const flags = [
        ...["--lang=ts", `--path=${proto}`, `--protoc=${protoc}`, `--recv=${recv}`, `--send=${send}`],
        ...importFolders.flatMap((folder) => ["-I", folder]),
        ...(idsFromEnum ? [`--ids-from-enum=${idsFromEnum}`] : []),
    ];
    const outputFlags = [`--output=${name}`, `--out-dir=${out}`];
    if (!lock) return runGenerator([...flags, ...outputFlags]);

    // The generator brings its lock up to date. So it gets a copy, and writes code only if it has left that as it was.
    withScratchFolder((scratch) => {
        const copy = join(scratch, "lock");
        writeFileSync(copy, readFileSync(lock));
        try {
            runGenerator([...flags, `--lock=${copy}`, "--list"], { showsWarnings: false });
        } catch (error) {
            throw new GeneratorError(error.message.replaceAll(copy, () => lock));
        }
        requireUnchanged(copy, options);
        runGenerator([...flags, `--lock=${copy}`, ...outputFlags]);
    });
}
