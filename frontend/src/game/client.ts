// Handles on what the engine holds, with a member for each method that it serves.

import { methods, type Signature } from "./data.js";
import { type Incoming, type Options, type Reply, startEngine } from "./engine";
import { errorOf, HoyleError } from "./errors";
import { decode, encode, isPlain } from "./values";

type Params = Record<string, unknown>;
type Callback = (...values: unknown[]) => unknown;

/** `owner` is the world that it belongs to, which lasts as long as anything of it is held. */
class Handle {
  readonly #client: Client;
  readonly #owner: Handle | undefined;

  constructor(
    client: Client,
    owner: Handle | undefined,
    readonly sort: string,
    readonly number: number,
  ) {
    this.#client = client;
    this.#owner = owner;
  }

  static clientOf(handle: Handle) {
    return handle.#client;
  }

  static worldOf(handle: Handle) {
    return handle.sort === "world" ? handle : handle.#owner;
  }

  static request(handle: Handle, method: string, params: Params = {}) {
    const which = { [method.split(".")[0] as string]: handle };
    return handle.#client.call(Handle.worldOf(handle), method, { ...params, ...which });
  }

  toString() {
    return `${this.sort} #${this.number}`;
  }
}

const classes: Record<string, typeof Handle> = {
  world: class World extends Handle {
    async batch(work: () => unknown) {
      Handle.request(this, "world.batch");
      try {
        return await work();
      } finally {
        Handle.request(this, "world.end_batch");
      }
    }

    async release() {
      Handle.clientOf(this).release(this);
    }

    async object(which: Handle | number) {
      return Handle.request(this, "world.object", { which: which instanceof Handle ? which.number : which });
    }
  },
  rules: class Rules extends Handle {},
  thing: class Thing extends Handle {
    get id() {
      return this.number;
    }
  },
  feed: class Feed extends Handle {},
  task: class Task extends Handle {},
};

for (const [method, signature] of Object.entries(methods)) {
  const [prefix, name] = method.split(".") as [string, string];
  const members = classes[prefix]?.prototype;
  if (!members || Object.hasOwn(members, name)) continue;
  const more = method === "rules.world" || method === "rules.restore" ? { keep: true } : {};
  const call = async function (this: Handle, ...given: unknown[]) {
    return Handle.request(this, method, signature ? { ...paramsOf(method, signature, given), ...more } : {});
  };
  Object.defineProperty(members, name, signature ? { value: call } : { get: call });
}

/** A last plain object holds the named arguments, unless the call needs it where it stands. */
function paramsOf(method: string, { positional, required, named, open }: Signature, given: unknown[]) {
  while (given.length && given.at(-1) === undefined) given.pop();
  const last = given.length > required && isPlain(given.at(-1)) ? (given.pop() as Params) : {};
  const pairs = Object.entries(last).filter(([, value]) => value !== undefined);
  const params: Params = Object.fromEntries(
    given.slice(0, positional.length).map((v, n) => [positional[n], v]),
  );
  if (given.length > positional.length) params.arguments = given.slice(positional.length);
  const own = pairs.filter(([name]) => !named.includes(name));
  if (own[0] && !open) throw new TypeError(`\`${method}\` has no parameter \`${own[0][0]}\``);
  if (own.length) params.values = { ...(params.values as Params), ...Object.fromEntries(own) };
  return { ...params, ...Object.fromEntries(pairs.filter(([name]) => named.includes(name))) };
}

export class Client {
  #send!: (method: string, params: object) => Reply;
  /** One handle for each thing, so that `===` tells things apart. */
  readonly #handles = new Map<string, WeakRef<Handle>>();
  readonly #functions = new Map<number, { callback: Callback; world: Handle | undefined }>();
  #functionsGiven = 0;
  readonly #toTell: Incoming["params"][] = [];
  #depth = 0;

  readonly #unheld = new FinalizationRegistry<{ key: string; handle?: object }>(({ key, handle }) => {
    if (this.#handles.get(key)?.deref() || !this.#handles.delete(key)) return;
    if (handle) this.#send("world.release", { handle });
  });

  static async start(options: Options) {
    const client = new Client();
    client.#send = await startEngine(options, (message) => client.#hear(message));
    return client.call(undefined, "world.rules", {});
  }

  /** Subscribers are called once the outermost call is over, even if it fails. */
  call(world: Handle | undefined, method: string, params: Params): unknown {
    const given = this.#functionsGiven;
    const data = Object.entries(params).filter(([, value]) => value !== undefined);
    const encoded = Object.fromEntries(data.map(([name, value]) => [name, this.#encode(world, value)]));
    const own = this.#functionsGiven > given ? this.#functionsGiven : 0;
    this.#depth++;
    try {
      const { result, error } = this.#send(method, { ...encoded, world: world?.number ?? 0 });
      if (!error) return this.#decode(world, result, own);
      this.#functions.delete(own);
      throw errorOf(error.message, this.#decode(world, error.data ?? {}) as object);
    } finally {
      this.#depth--;
      while (!this.#depth && this.#toTell.length) this.#run(this.#toTell.shift() as Incoming["params"]);
    }
  }

  release(world: Handle) {
    this.call(undefined, "release", { handle: world });
    for (const [number, held] of this.#functions) if (held.world === world) this.#functions.delete(number);
  }

  #run(params: Incoming["params"]) {
    const found = this.#functions.get(params.callback ?? params.function ?? 0);
    return found?.callback(...(this.#decode(found.world, params.arguments) as unknown[]));
  }

  #hear({ id, params }: Incoming): Reply | undefined {
    if (!id) return void this.#toTell.push(params);
    try {
      const world = this.#functions.get(params.function ?? 0)?.world;
      return { result: this.#encode(world, this.#run(params) ?? null) };
    } catch (error) {
      return { error: { message: String(error) } };
    }
  }

  #encode(world: Handle | undefined, value: unknown) {
    return encode(value, (held) => {
      if (typeof held === "function") {
        this.#functions.set(++this.#functionsGiven, { callback: held as Callback, world });
        return this.#functionsGiven;
      }
      if (!(held instanceof Handle)) throw new TypeError(`${String(held)} is no value of the rules`);
      if (held.sort === "thing" && Handle.worldOf(held) !== world) {
        throw new HoyleError(`${held} belongs to another world; \`world.object(it)\` gives its twin`);
      }
      return { [held.sort === "thing" ? "object" : held.sort]: held.number };
    });
  }

  /** `callback` is the number of the function that the call was given, which a subscription ends with. */
  #decode(world: Handle | undefined, data: unknown, callback = 0) {
    return decode(data, (tag, id) => {
      if (tag !== "subscription") return this.#handle(world, tag === "object" ? "thing" : tag, id);
      return async () => {
        if (this.#functions.delete(callback))
          this.call(undefined, "release", { handle: new Handle(this, world, tag, id) });
      };
    });
  }

  #handle(world: Handle | undefined, sort: string, id: number) {
    const key = sort === "thing" ? `${world?.number} ${id}` : `${id}`;
    let handle = this.#handles.get(key)?.deref();
    if (!handle) {
      const owner = sort === "world" || sort === "rules" ? undefined : world;
      handle = new (classes[sort] ?? Handle)(this, owner, sort, id);
      this.#handles.set(key, new WeakRef(handle));
      const stays = sort === "thing" || sort === "feed"; // `frame` drains a feed that nobody holds, too.
      this.#unheld.register(handle, stays ? { key } : { key, handle: { [sort]: id } });
    }
    return handle;
  }
}
