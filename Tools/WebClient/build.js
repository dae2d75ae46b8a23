// node build.js FOLDER: generates the packets, bundles the library into dist/, and the page into the folder.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const outdir = resolve(process.argv[2] ?? "dist/page");
process.chdir(fileURLToPath(new URL(".", import.meta.url)));
const generated = "library/generated";
for (const folder of [generated, "page/generated"]) mkdirSync(folder, { recursive: true });

const env = { ...process.env, PYTHONPATH: "../PacketGenerator" };
const run = (program, flags) => execFileSync(program, flags.split(" "), { stdio: "inherit", env });
const plugin = "protoc-gen-es=node_modules/.bin/protoc-gen-es";
run("protoc", `--plugin=${plugin} --es_out=${generated} --es_opt=target=ts -I../../Protocol Tickroom.proto`);
run("protoc", `--plugin=${plugin} --es_out=page/generated --es_opt=target=ts -I../../GameServer/Game Sample.proto`);
run(
    process.env.PYTHON ?? "python3",
    "-B -m packet_generator --lang=ts --path=../../Protocol/Tickroom.proto --lock=../../Protocol/Tickroom.lock " +
        `--start-id=60000 --recv=S_ --send=C_ --output=EngineHandler --out-dir=${generated}`,
);

const common = { absWorkingDir: process.cwd(), bundle: true, format: "esm", target: "es2022" };
await build({ ...common, entryPoints: ["library/index.ts"], outdir: "dist", packages: "external" });
await build({
    ...common,
    entryPoints: ["page/main.ts", "page/style.css"],
    outdir,
    minify: true,
    loader: { ".png": "dataurl", ".tmj": "json" },
});
copyFileSync("page/index.html", `${outdir}/index.html`);
