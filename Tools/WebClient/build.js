// node build.js FOLDER: makes dist/ the library's package, and bundles the page into the folder.
import { copyFileSync, cpSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";
import { buildPackage, BUNDLING, generateMessages, pathOf } from "./buildPackage.js";

const outdir = resolve(process.argv[2] ?? "dist/page");

async function buildPage() {
    generateMessages("../../GameServer/Game/Sample.proto", "page/generated");
    await build({
        ...BUNDLING,
        entryPoints: ["page/main.ts", "page/style.css"],
        outdir,
        minify: true,
        loader: { ".png": "dataurl", ".tmj": "json" },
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
