// Makes the package tickroom-client in a folder, for build.js and pack.js.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { describeProto, renderMessages, writeFiles } from "./package/bin/messages.js";
import { findGenerator } from "./package/bin/python.js";

export const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const BUNDLING = { absWorkingDir: pathOf("."), bundle: true, format: "esm", target: "es2022" };

/** Both paths are relative to this file. */
export function generateMessages(proto, folder) {
    writeFiles(pathOf(folder), renderMessages(describeProto(pathOf(proto))));
}

function generateEnginePackets() {
    generateMessages("../../Protocol/Tickroom.proto", "library/generated");
    const runGenerator = findGenerator(pathOf("../PacketGenerator"));
    runGenerator([
        `--path=${pathOf("../../Protocol/Tickroom.proto")}`,
        `--lock=${pathOf("../../Protocol/Tickroom.lock")}`,
        `--out-dir=${pathOf("library/generated")}`,
        ..."--lang=ts --start-id=60000 --recv=S_ --send=C_ --output=EngineHandler".split(" "),
    ]);
}

function makeManifest() {
    const own = JSON.parse(readFileSync(pathOf("package.json"), "utf8"));
    const versions = { ...own.dependencies, ...own.devDependencies };
    const needed = ["@bufbuild/protobuf", "@bufbuild/protoc-gen-es"];
    return {
        name: own.name,
        version: own.version,
        description: "The TypeScript client of the Tickroom game server, for browsers and Node.js",
        license: own.license,
        type: "module",
        main: "./index.js",
        types: "./types/index.d.ts",
        exports: { ".": { types: "./types/index.d.ts", default: "./index.js" }, "./package.json": "./package.json" },
        bin: { "tickroom-gen": "bin/tickroom-gen.js" },
        files: ["index.js", "types", "bin", "generator"],
        sideEffects: false,
        engines: own.engines,
        dependencies: Object.fromEntries(needed.map((name) => [name, versions[name]])),
    };
}

// It does not check the types, which would take twice as long. scripts/lint does that.
function writeDeclarations(folder) {
    const flags = ["--project", pathOf("tsconfig.types.json"), "--outDir", folder];
    execFileSync(process.execPath, [pathOf("node_modules/typescript/bin/tsc"), ...flags], { stdio: "inherit" });
}

export async function buildPackage(folder) {
    generateEnginePackets();
    mkdirSync(folder, { recursive: true });
    for (const stale of ["types", "bin", "generator"]) rmSync(join(folder, stale), { recursive: true, force: true });

    await build({ ...BUNDLING, entryPoints: ["library/index.ts"], outdir: folder, packages: "external" });
    writeDeclarations(join(folder, "types"));
    writeFileSync(join(folder, "package.json"), `${JSON.stringify(makeManifest(), null, 4)}\n`);
    copyFileSync(pathOf("../../LICENSE"), join(folder, "LICENSE"));
    cpSync(pathOf("package"), folder, { recursive: true });
    cpSync(pathOf("../PacketGenerator/packet_generator"), join(folder, "generator/packet_generator"), {
        recursive: true,
        filter: (path) => basename(path) !== "__pycache__",
    });
}
