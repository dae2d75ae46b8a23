// Runs the packet generator, which is written in Python.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { GeneratorError, requireSuccess } from "./support.js";

const PRINT_WHAT_IS_MISSING = `
import sys
if sys.version_info < (3, 11):
    sys.exit("is older than 3.11")
missing = []
for module, package in [("google.protobuf", "protobuf"), ("jinja2", "jinja2")]:
    try:
        __import__(module)
    except ImportError:
        missing.append(package)
sys.exit("lacks " + " and ".join(missing) if missing else 0)
`;

// Every one on PATH, since the first may be a version manager's, which does not see the system's modules.
function candidates() {
    if (process.env.PYTHON) return [process.env.PYTHON];
    const names = process.platform === "win32" ? ["python3.exe", "python.exe"] : ["python3"];
    const folders = new Set((process.env.PATH ?? "").split(delimiter).filter(Boolean));
    return [...folders].flatMap((folder) => names.map((name) => join(folder, name))).filter(existsSync);
}

function findPython(env) {
    const faults = [];
    for (const python of candidates()) {
        const { status, error, stderr } = spawnSync(python, ["-c", PRINT_WHAT_IS_MISSING], { env, encoding: "utf8" });
        if (status === 0) return python;
        faults.push(`${python} ${error ? `cannot be run (${error.code})` : stderr.trim() || "does not work"}`);
    }
    throw new GeneratorError(
        `this needs Python 3.11 or later with protobuf and jinja2, but ${faults.join("; ") || "no python3 is on PATH"}.\n` +
            "Install them, as with `python3 -m pip install protobuf jinja2`, or set PYTHON to a Python that has them.",
    );
}

/** The folder holds packet_generator. Returns a function that runs it with some flags, and shows its warnings. */
export function findGenerator(folder) {
    const env = {
        ...process.env,
        PYTHONPATH: [folder, process.env.PYTHONPATH].filter(Boolean).join(delimiter),
        PYTHONSAFEPATH: "1",
        PYTHONUTF8: "1",
    };
    const python = findPython(env);
    return (flags, { showsWarnings = true } = {}) => {
        const stdio = ["ignore", "ignore", "pipe"];
        const result = spawnSync(python, ["-B", "-m", "packet_generator", ...flags], { env, stdio });
        requireSuccess(result, "the packet generator");
        if (showsWarnings) process.stderr.write(result.stderr);
    };
}
