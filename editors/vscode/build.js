// Bundles the client, and copies in what the project keeps only once.

const { copyFileSync } = require("node:fs");

require("esbuild").buildSync({
  entryPoints: ["extension.js"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
copyFileSync("../../schemas/codex.schema.json", "dist/codex.schema.json");
copyFileSync("../../LICENSE", "LICENSE");
