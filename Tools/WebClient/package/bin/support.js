import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A fault that the user can mend, so its message is printed with no stack. */
export class GeneratorError extends Error {}

/** Calls the function with a new folder, and removes that afterwards. */
export function withScratchFolder(use) {
    const folder = mkdtempSync(join(tmpdir(), "tickroom-gen-"));
    try {
        return use(folder);
    } finally {
        rmSync(folder, { recursive: true, force: true });
    }
}

/** Throws what the program said, unless this result of spawnSync is a success. */
export function requireSuccess(result, program) {
    if (result.status === 0) return;
    const cause = result.error?.message ?? result.signal ?? `status ${result.status}`;
    throw new GeneratorError(result.stderr?.toString().trim() || `${program} failed: ${cause}`);
}
