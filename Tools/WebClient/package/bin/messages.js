// Turns a .proto file and its imports into TypeScript, with protoc and protoc-gen-es.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import {
    CodeGeneratorRequestSchema,
    CodeGeneratorResponseSchema,
    FileDescriptorSetSchema,
} from "@bufbuild/protobuf/wkt";
import { GeneratorError, requireSuccess, withScratchFolder } from "./support.js";

// @bufbuild/protobuf has the code for these already.
const WELL_KNOWN_FOLDER = "google/protobuf/";

/** Returns the descriptors of the file's imports, and last its own. It names the files as the packet generator does. */
export function describeProto(path, importFolders = [], protoc = "protoc") {
    const home = realpathSync(dirname(path));
    const includes = [...importFolders.map((folder) => realpathSync(folder)), home].map((folder) => `-I${folder}`);
    return withScratchFolder((scratch) => {
        const descriptors = join(scratch, "descriptors");
        const flags = ["--include_imports", "--include_source_info", `--descriptor_set_out=${descriptors}`];
        const result = spawnSync(protoc, [...includes, ...flags, join(home, basename(path))]);
        if (result.error)
            throw new GeneratorError(
                `cannot run ${protoc} (${result.error.code}). Install protoc, the Protobuf compiler, or give --protoc FILE.`,
            );
        requireSuccess(result, protoc);
        return fromBinary(FileDescriptorSetSchema, readFileSync(descriptors)).file;
    });
}

function findPlugin() {
    try {
        return createRequire(import.meta.url).resolve("@bufbuild/protoc-gen-es/bin/protoc-gen-es");
    } catch {
        throw new GeneratorError(
            "@bufbuild/protoc-gen-es is not installed. npm leaves it out when it links to a folder, so install " +
                "tickroom-client from its tarball, or with `npm install --install-links FOLDER`.",
        );
    }
}

/** Returns files, each with a name and content. It runs the plugin itself, since on Windows protoc runs no script. */
export function renderMessages(descriptors) {
    const request = create(CodeGeneratorRequestSchema, {
        protoFile: descriptors,
        fileToGenerate: descriptors.map(({ name }) => name).filter((name) => !name.startsWith(WELL_KNOWN_FOLDER)),
        parameter: "target=ts,import_extension=js",
    });
    const input = toBinary(CodeGeneratorRequestSchema, request);
    const result = spawnSync(process.execPath, [findPlugin()], { input, maxBuffer: Infinity });
    requireSuccess(result, "protoc-gen-es");
    const response = fromBinary(CodeGeneratorResponseSchema, result.stdout);
    if (response.error) throw new GeneratorError(response.error);
    return response.file;
}

/** A file that would not change is left alone, so that nothing which watches it builds again. */
export function writeFiles(folder, files) {
    for (const { name, content } of files) {
        const path = join(folder, name);
        if (existsSync(path) && readFileSync(path, "utf8") === content) continue;
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, content);
    }
}
