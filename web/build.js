// Bundles the playground into the files that the service embeds. With `--check`, only compares.

import { build } from "esbuild";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import process from "node:process";

const OUT = path.resolve("../src/server/playground");

/**
 * The licence of each package that has code in the bundle.
 * @param {string[]} inputs
 */
async function licences(inputs) {
  const packages = new Set(inputs.flatMap((input) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1] ?? []));
  const texts = [...packages].sort().map(async (name) => {
    return `${name}\n${"=".repeat(name.length)}\n\n${await readFile(`node_modules/${name}/LICENSE`, "utf8")}`;
  });
  return (await Promise.all(texts)).join("\n");
}

const bundle = await build({
  entryPoints: [
    { in: "src/main.tsx", out: "app" },
    { in: "src/styles/index.css", out: "app" },
    { in: "src/index.html", out: "index" },
    { in: "src/icon.svg", out: "icon" },
  ],
  loader: { ".html": "copy", ".svg": "copy", ".yaml": "text" },
  banner: { js: "/* Built from web/ by `npm run build`. Third-party licences: licenses.txt */" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  outdir: OUT,
  metafile: true,
  // The licences are found by the inputs' paths, which must not lead out of a `node_modules` that is a link.
  preserveSymlinks: true,
  write: false,
});
const outputs = [
  ...bundle.outputFiles,
  { path: path.join(OUT, "licenses.txt"), text: await licences(Object.keys(bundle.metafile.inputs)) },
];

await mkdir(OUT, { recursive: true });
for (const { path: file, text } of outputs) {
  if (!process.argv.includes("--check")) {
    await writeFile(file, text);
  } else if ((await readFile(file, "utf8")) !== text) {
    process.stderr.write(`${file} is out of date: run \`npm run build\` in web/\n`);
    process.exitCode = 1;
  }
}
