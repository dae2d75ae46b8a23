// node pack.js FOLDER: writes tickroom-client-VERSION.tgz into the folder, and prints its path.
import { execSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { buildPackage } from "./buildPackage.js";

if (process.argv.length !== 3) {
    console.error("usage: node pack.js FOLDER");
    process.exit(2);
}
const folder = resolve(process.argv[2]);

// Not dist/, which a test may be reading.
const staging = mkdtempSync(join(tmpdir(), "tickroom-pack-"));
try {
    await buildPackage(staging);
    // Through a shell, since on Windows npm is a batch file.
    const name = execSync("npm pack --loglevel=error --no-update-notifier", { cwd: staging, encoding: "utf8" }).trim();
    mkdirSync(folder, { recursive: true });
    copyFileSync(join(staging, name), join(folder, name));
    console.log(join(folder, name));
} finally {
    rmSync(staging, { recursive: true, force: true });
}
