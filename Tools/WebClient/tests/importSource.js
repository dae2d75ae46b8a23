import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const client = fileURLToPath(new URL("..", import.meta.url));

/** Imports a TypeScript file that dist/ does not export. A relative path starts at Tools/WebClient. */
export function importSource(path) {
    const [bundle] = buildSync({
        entryPoints: [resolve(client, path)],
        alias: { "tickroom-client": resolve(client, "dist/index.js") },
        bundle: true,
        format: "esm",
        write: false,
    }).outputFiles;
    return import(`data:text/javascript;base64,${Buffer.from(bundle.contents).toString("base64")}`);
}
