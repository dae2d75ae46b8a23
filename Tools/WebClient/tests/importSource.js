import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/** Imports a TypeScript file that dist/ does not export. The path is relative to Tools/WebClient. */
export function importSource(path) {
    const [bundle] = buildSync({
        entryPoints: [fileURLToPath(new URL(`../${path}`, import.meta.url))],
        bundle: true,
        format: "esm",
        write: false,
    }).outputFiles;
    return import(`data:text/javascript;base64,${Buffer.from(bundle.contents).toString("base64")}`);
}
