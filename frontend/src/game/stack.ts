// Has Python raise RecursionError, and put off freeing long chains, before JavaScript's stack runs out.
//
// Python watches only its own stack, in WebAssembly's memory, which is far the larger. If JavaScript's runs
// out first, Pyodide is dead for good. So Python is told that its own is small.

interface Interpreter {
  stackSave(): number;
  _PyThreadState_Get(): number;
  _PyUnstable_ThreadState_SetStackProtection(thread: number, lowest: number, bytes: number): number;
}

/** Python frees recursively until it is this near the end. */
const margins = 32_768;
/** A byte of Python's stack costs up to 28 of JavaScript's, and one call of `roomInCalls` about 70. */
const bytesPerCall = 1.75;
const mostCalls = 14_000;
/** Compiling takes much of Python's stack and little of JavaScript's, and the checker bounds its depth. */
const forCompiling = 1_000_000;

function roomInCalls() {
  let calls = 0;
  const dive = () => {
    if (++calls < mostCalls) dive();
  };
  try {
    dive();
  } catch {}
  return calls;
}

/** Gives the function that says whether Python is compiling. */
export function guardStack(pyodide: object) {
  const python = (pyodide as { _module: Interpreter })._module;
  const top = python.stackSave();
  const usual = margins + Math.floor(roomInCalls() * bytesPerCall);
  const compiling = (now: boolean) => {
    const bytes = now ? forCompiling : usual;
    python._PyUnstable_ThreadState_SetStackProtection(python._PyThreadState_Get(), top - bytes, bytes);
  };
  compiling(false);
  return compiling;
}
