// Has Python raise RecursionError, and put off freeing long chains, before JavaScript's stack runs out.
//
// Python watches only its own stack, in WebAssembly's memory, which is far the larger. If JavaScript's runs
// out first, Pyodide is dead for good. So Python is told that its own is small.

interface Interpreter {
  stackSave(): number;
  _PyThreadState_Get(): number;
  _PyUnstable_ThreadState_SetStackProtection(thread: number, lowest: number, bytes: number): number;
}

/** More can pass the half megabyte that a worker has. Under 48 kB, Python never frees what it has put off. */
const usualBytes = 52 * 1024;
/** Compiling takes much of Python's stack and little of JavaScript's, and the checker bounds its depth. */
const compilingBytes = 1024 * 1024;

/** Gives the function that says whether Python is compiling. */
export function guardStack(pyodide: object) {
  const python = (pyodide as { _module: Interpreter })._module;
  const top = python.stackSave();
  const compiling = (now: boolean) => {
    const bytes = now ? compilingBytes : usualBytes;
    python._PyUnstable_ThreadState_SetStackProtection(python._PyThreadState_Get(), top - bytes, bytes);
  };
  compiling(false);
  return compiling;
}
