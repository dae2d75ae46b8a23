// node build.js FOLDER: makes dist/ the library's package, and bundles the page into the folder.
import { copyFileSync, cpSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";
import { buildPackage, BUNDLING, generateMessages, pathOf } from "./buildPackage.js";

const outdir = resolve(process.argv[2] ?? "dist/page");

// The sample's maps may have been edited, renamed or saved in another form. The page needs none of them.
function readSampleMaps() {
    const folder = pathOf("../../GameServer/Game/assets");
    const names = readdirSync(folder).filter((name) => name.endsWith(".tmj"));
    return names.sort().flatMap((name) => {
        try {
            return [JSON.parse(readFileSync(resolve(folder, name), "utf8"))];
        } catch (error) {
            console.warn(`the page will draw ${name} without its tiles: ${error.message}`);
            return [];
        }
    });
}

async function buildPage() {
    generateMessages("../../GameServer/Game/Sample.proto", "page/generated");
    await build({
        ...BUNDLING,
        entryPoints: ["page/main.ts", "page/style.css"],
        outdir,
        minify: true,
        loader: { ".png": "dataurl" },
        define: { SAMPLE_MAP_FILES: JSON.stringify(readSampleMaps()) },
    });
    copyFileSync(pathOf("page/index.html"), `${outdir}/index.html`);
}

// `npm install FOLDER` only links to the folder, and installs none of its dependencies. A tarball leaves this copy out.
function copyProtobuf() {
    const from = "node_modules/@bufbuild/protobuf";

    for (const part of ["package.json", "dist/esm"])
        cpSync(pathOf(`${from}/${part}`), pathOf(`dist/${from}/${part}`), { recursive: true });
}

await buildPackage(pathOf("dist"));
copyProtobuf();
await buildPage();
