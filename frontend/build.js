// Writes the bundles that ship in the wheel. With --check, fails unless they are just what it would write.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";

const here = import.meta.dirname;
// Each folder holds nothing but what is built here.
const folders = {
  "web/static": {
    entryPoints: [
      { in: "src/report/main.tsx", out: "report" },
      { in: "src/styles/all.css", out: "report" },
      { in: "src/workbench/main.tsx", out: "workbench" },
      { in: "src/workbench/styles/all.css", out: "workbench" },
    ],
  },
  "npm/static": {
    entryPoints: [{ in: "src/game/main.ts", out: "index" }],
    format: "esm",
    external: ["pyodide", "./data.js"],
    keepNames: true,
  },
};

/** Of each library that has code in a bundle. They go inside it, since a report travels alone. */
function licences(inputs) {
  const used = Object.keys(inputs).filter((file) => inputs[file].bytesInOutput);
  const names = new Set(used.flatMap((file) => file.match(/node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? []));
  return [...names].sort().map((name) => {
    const read = (file) => readFileSync(path.join(here, "node_modules", name, file), "utf8");
    return `/*! ${name} ${JSON.parse(read("package.json")).version}\n\n${read("LICENSE").trim()}\n*/\n`;
  });
}

for (const [folder, options] of Object.entries(folders)) {
  const shipped = path.join(here, "../interpreter/hoyle", folder);
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: here,
    ...options,
    outdir: shipped,
    bundle: true,
    minify: true,
    target: "es2023",
    metafile: true,
    write: false,
  });
  const built = outputFiles.map((file) => {
    const { inputs } = metafile.outputs[path.relative(here, file.path).replaceAll(path.sep, "/")];
    return { file: file.path, text: file.text + licences(inputs).join("") };
  });

  if (!process.argv.includes("--check")) {
    rmSync(shipped, { recursive: true, force: true });
    mkdirSync(shipped);
    for (const { file, text } of built) writeFileSync(file, text);
  } else if (
    readdirSync(shipped).length !== built.length ||
    built.some(({ file, text }) => readFileSync(file, "utf8") !== text)
  ) {
    console.error("What ships was not built from this source. Run `npm run build` in frontend/.");
    process.exit(1);
  }
}
