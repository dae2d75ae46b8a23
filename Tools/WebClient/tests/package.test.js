// The package as a game's author gets it, in a folder outside the checkout. npm stays offline.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { folder, start, startServer } from "./support.js";
import { startWebGame } from "./webGame.js";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const own = JSON.parse(readFileSync(pathOf("../package.json"), "utf8"));
const SAMPLE = pathOf("../../../GameServer/Game/Sample");
const NPM_INSTALL = "npm install --offline --no-audit --no-fund --no-update-notifier";
// What the package and the game depend on. npm removes any of these that neither asks for.
const DOWNLOADS = "@bufbuild @typescript debug ms typescript ws @types/ws @types/node undici-types".split(" ");

const project = join(folder, "game");
const installed = join(project, "node_modules/tickroom-client");

function write(path, text) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), text);
}

function outputOf({ status, error, stdout, stderr }) {
    assert.equal(status, 0, `${error ?? ""}${stdout}${stderr}`);
    return stdout;
}

const SPAWNING = { cwd: project, encoding: "utf8", timeout: 120_000 };
const shell = (line, options) => outputOf(spawnSync(line, { ...SPAWNING, shell: true, ...options }));
const node = (flags, options) => spawnSync(process.execPath, flags, { ...SPAWNING, ...options });
const generate = (flags, env) =>
    node([join(installed, "bin/tickroom-gen.js"), ...flags], { env: { ...process.env, ...env } });
const compile = (flags) =>
    outputOf(node(["node_modules/typescript/bin/tsc", ...`--strict --target es2022 ${flags}`.split(" ")]));

function assertRefused(flags, pattern, env) {
    const { status, stderr } = generate([...flags, "--out", "refused"], env);
    assert.equal(status, 1, stderr);
    assert.match(stderr, pattern);
    assert.doesNotMatch(stderr, /^\s+at /m, "it shows no stack");
    assert.ok(!existsSync(join(project, "refused")), "it writes nothing");
}

/** The first block of that language in a page, whose path starts at the checkout's root. */
function example(page, language) {
    const text = readFileSync(pathOf(`../../../${page}`), "utf8");
    return new RegExp(`^\`\`\`${language}\\r?\\n(.*?)^\`\`\``, "ms").exec(text)[1];
}

function makeProject() {
    const wanted = ["typescript", "ws", "@types/ws"].map((name) => [name, own.devDependencies[name]]);
    write("package.json", JSON.stringify({ type: "module", dependencies: Object.fromEntries(wanted) }));
    for (const name of DOWNLOADS)
        cpSync(pathOf(`../node_modules/${name}`), join(project, "node_modules", name), { recursive: true });
    outputOf(node([pathOf("../pack.js"), "packed"]));
    shell(`${NPM_INSTALL} ./packed/tickroom-client-${own.version}.tgz`);
}

makeProject();

test("the tarball has the library and the generator, and nothing of the page", () => {
    const files = ["LICENSE", "README.md", "bin", "generator", "index.js", "package.json", "types"];
    assert.deepEqual(readdirSync(installed).sort(), files);
    assert.doesNotMatch(readFileSync(join(installed, "package.json"), "utf8"), /pixi/);
    assert.match(shell("npx --offline tickroom-gen --help"), /^usage: tickroom-gen/);
});

test("a game generates its packets and calls, passes the type check, and plays", async (t) => {
    write("proto/shop/Item.proto", 'syntax = "proto3"; message Item { string name = 1; }');
    write("proto/shop/Shop.proto", 'syntax = "proto3"; import "shop/Item.proto"; message Order { Item item = 1; }');
    for (const flags of [
        [`${SAMPLE}.proto`, "--lock", `${SAMPLE}.lock`],
        [pathOf("../../../tests/Tools/WebClient/WebGame.proto")],
        ["proto/shop/Shop.proto", "-I", "proto"],
    ])
        outputOf(generate([...flags, "--out", "src/generated"]));

    cpSync(pathOf("outside/game.ts"), join(project, "src/game.ts"));
    // First as for Node.js, with no DOM, and then as for a bundler.
    compile("--module nodenext --lib es2022 --outDir out src/game.ts");
    compile("--module esnext --moduleResolution bundler --skipLibCheck --noEmit src/game.ts");

    const servers = await Promise.all([startServer(t), startWebGame(t)]);
    const seen = JSON.parse(outputOf(node(["out/game.js", ...servers.map(({ url }) => url)])));
    assert.deepEqual(seen, { hasWalked: true, giveId: 50_000, isRefused: true, echo: "hello", isDenied: true });
});

test("the manual's first program walks", async (t) => {
    const { url } = await startServer(t);
    write("walk.mjs", example("docs/web-client.md", "js").replace("ws://127.0.0.1:8777/", url));
    const output = outputOf(node(["walk.mjs"]));
    const places = [...output.matchAll(/^Hero at (-?[\d.]+)/gm)].map(([, x]) => Number(x));
    assert.ok(Math.max(...places) > Math.min(...places) + 50, output);
});

test("the examples of the README and of typed state pass the type check", async (t) => {
    const printing = start(t, "GameServer", "print-schema");
    await once(printing.child, "close");
    write("schema.json", printing.output);
    outputOf(generate(["--schema", "schema.json", "--out", "manual/generated"]));
    write("manual/hud.ts", example("docs/typed-state.md", "ts"));
    write("manual/readme.ts", example("Tools/WebClient/package/README.md", "ts"));
    compile("--module nodenext --skipLibCheck --noEmit manual/hud.ts manual/readme.ts");
});

test("the generator makes up no id, and leaves the server's lock as it is", () => {
    const lock = "version 1\n1000 C_BUY\n1001 C_HAGGLE retired\n1002 S_BOUGHT\n";
    write("Game.lock", lock);
    write("Game.proto", 'syntax = "proto3"; message C_BUY {} message C_SELL {} message C_HAGGLE {}');
    assertRefused(
        ["Game.proto", "--lock", "Game.lock"],
        /C_HAGGLE has no id in the lock\s+S_BOUGHT is missing from Game.proto\s+C_SELL has no id in the lock/,
    );
    assert.equal(readFileSync(join(project, "Game.lock"), "utf8"), lock);

    assertRefused(["Game.proto"], /has packets, such as C_BUY.*--lock/);
    assertRefused(["Game.proto", "--lock", "Other.lock"], /Other.lock: there is no such file/);
    assertRefused(
        ["Game.proto", "--lock", "Game.lock", "--recv", "S2C_", "--send", "C2S_"],
        /starts with S2C_ or C2S_/,
    );
    write("Game.lock", `${lock}1002 C_SELL\n`);
    assertRefused(["Game.proto", "--lock", "Game.lock"], /^tickroom-gen: Game.lock:5: duplicate id/);
});

test("the generator names the program or module that is missing", () => {
    const flags = [`${SAMPLE}.proto`, "--lock", `${SAMPLE}.lock`];
    assertRefused([...flags, "--protoc", "no-protoc"], /cannot run no-protoc.*Install protoc/);
    assertRefused(flags, /Python 3.11.*no-python cannot be run/, { PYTHON: "no-python" });
    write("broken/jinja2.py", "raise ImportError");
    assertRefused(flags, /lacks (protobuf and )?jinja2/, { PYTHONPATH: join(project, "broken") });
});

test("the folder that CMake installs is a package too", async (t) => {
    const cwd = join(folder, "linked");
    cpSync(pathOf("../dist"), join(folder, "client"), { recursive: true });
    mkdirSync(cwd);
    writeFileSync(join(cwd, "package.json"), "{}");
    shell(`${NPM_INSTALL} --install-links=false ../client`, { cwd });
    cpSync(pathOf("../node_modules/ws"), join(cwd, "node_modules/ws"), { recursive: true });

    const program = `
        import { Client } from "tickroom-client";
        import WebSocket from "ws";
        const client = new Client({ url: process.argv[1], openSocket: (url) => new WebSocket(url) });
        console.log((await client.join({ type: "town" })).type);
        client.disconnect();`;
    const { url } = await startServer(t);
    assert.equal(outputOf(node(["--input-type=module", "--eval", program, url], { cwd })).trim(), "town");
});
