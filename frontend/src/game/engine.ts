// Starts Hoyle in Pyodide, and exchanges the messages of `hoyle serve` with it.

import { loadPyodide } from "pyodide";
import { archive } from "./data.js";
import { guardStack } from "./stack";

export type Options = Parameters<typeof loadPyodide>[0];

/** One that the engine begins: a happening to be told, or with an `id`, a call of a bound function. */
export interface Incoming {
  id?: string;
  params: { callback?: number; function?: number; arguments: unknown[] };
}

export interface Reply {
  result?: unknown;
  error?: { message: string; data?: unknown };
}

// Pyodide's own library is zipped source, and zipimport compiles each module twice: once just to name it.
const sitecustomize = `
import zipimport

def get_filename(self, name):
    return f"{self.archive}/{self.prefix}{name.rpartition('.')[2]}{'/__init__' * self.is_package(name)}.py"

zipimport.zipimporter.get_filename = get_filename
`;

// Modules come straight from the archive, which is far quicker than through Pyodide's file system.
const boot = `
import gc, sys
from importlib.machinery import ModuleSpec

class Archive:
    def find_spec(self, name, path, target=None):
        stem = name.replace(".", "/")
        for file in f"{stem}.py", f"{stem}/__init__.py":
            if read(file) is not None:
                return ModuleSpec(name, self, origin=file, is_package=file != f"{stem}.py")

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        file = module.__spec__.origin
        exec(compile(read(file), file, "exec"), vars(module))

sys.meta_path.insert(0, Archive())
gc.disable()
from hoyle.serve.embedded import start
start
`;

async function unpack(): Promise<Record<string, string>> {
  const text = atob(archive);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export async function startEngine(options: Options, hear: (message: Incoming) => Reply | undefined) {
  const loading = loadPyodide({
    async fsInit(files, { sitePackages }) {
      files.writeFile(`${sitePackages}/sitecustomize.py`, sitecustomize);
    },
    ...options,
  });
  const [pyodide, files] = await Promise.all([loading, unpack()]);
  pyodide.globals.set("read", (name: string) => files[name]);
  const replies: string[] = [];
  const send = (text: string) => {
    const message: Incoming = JSON.parse(text);
    const reply = hear(message);
    if (reply) replies.push(JSON.stringify({ id: message.id, ...reply }));
  };
  const start = pyodide.runPython(boot);
  const answer: (text: string) => string = start(
    files["program.json"],
    send,
    () => replies.pop(),
    guardStack(pyodide),
  );
  let fatal: unknown;
  return (method: string, params: object): Reply => {
    const request = JSON.stringify({ jsonrpc: "2.0", id: 0, method, params });
    if (fatal) throw new Error("the engine has failed, and must be loaded again", { cause: fatal });
    try {
      return JSON.parse(answer(request));
    } catch (error) {
      fatal = error; // Such as running out of memory. No answer of its could be trusted now.
      throw error;
    }
  };
}
