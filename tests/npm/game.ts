// A game on the build of camp.hoyle and deep.hoyle. It is type-checked, and then run in Node.

import { HoyleError, load, Refused, RuleError, SaveError, type Thing, UnknownName } from "./rules/index.js";

function same(got: unknown, wanted: unknown) {
  const [a, b] = [JSON.stringify(got), JSON.stringify(wanted)];
  if (a !== b) throw new Error(`wanted ${b}, got ${a}`);
}

async function failure<E>(kind: new () => E, call: Promise<unknown>) {
  const error = await call.then(
    () => "no error",
    (error) => error,
  );
  if (!(error instanceof kind)) throw new Error(`wanted ${kind.name}, got ${error}`);
  return error;
}

const rules = await load();
const world = await rules.world({ seed: 7, history: true });
const heard: unknown[] = [];
const stop = await world.on("spark", ({ fields }) => heard.push(fields.height));
await world.on_stage((change) => heard.push(change.new), "fuel");
const feed = await world.watch("fuel");

const camp = await world.spawn("clearing", { paths: [{ row: 1 }], odds: { rain: 0.1 }, dusk: "17h" });
const fire = await world.spawn("campfire", { into: camp, fuel: 61 });
const flask = await world.spawn("flask", { into: camp, slot: "shelf", fill: 100 });
same([(await fire.parent) === camp, (await camp.slot("shelf"))[0] === flask, fire.id], [true, true, 2]);
await world.emit("spark", { fire });
await stop();
await world.emit("spark", { fire, height: 2 });
await world.apply("smoky", camp, { duration: "2h", thickness: 2 });
await world.batch(async () => {
  await fire.add("fuel", 0.1);
  await camp.set("guest", fire);
});
same(await world.advance("1h", { until: "out" }), null);
same(heard.slice(-2), [62, "burning"]);
const fuel: number = await fire.get("fuel");
const stage: "embers" | "burning" | "roaring" | null = await fire.stage("fuel");
same([fuel, stage, await world.now, await flask.get("fuel", 0)], [59.9, "burning", 3600, 0]);
same(await feed.changes(), [{ object: fire, prop: "fuel", old: null, new: 59.9 }]);
same([await world.call("scaled", 3), await world.call("scaled", 3, { by: 4 })], [6, 12]);
same((await world.frame({ writes: [[flask.id, "fill", 200]], advance: 900 })).changes, [[2, "fuel", 59.6]]);
const things: Thing[] = await world.objects("wet");
same(things, [flask]);

const refused = await failure(Refused, world.do(fire, "douse", { instrument: flask }));
same([refused.reason, refused.why.text], ["not_enough_water", refused.message]);
same((await failure(RuleError, world.call("share", 1, 0))).diagnostic.file, "camp.hoyle");
await failure(TypeError, fire.set("fuel", Number.NaN));
await failure(SaveError, rules.restore("[".repeat(200_000)));
// @ts-expect-error
await failure(UnknownName, fire.get("feul"));
// @ts-expect-error
await failure(UnknownName, world.spawn("campfire", { fill: 1 }));
// @ts-expect-error
await failure(TypeError, camp.set("felt", 1));
// @ts-expect-error
await failure(UnknownName, camp.set("sky", "hail"));
// @ts-expect-error
await failure(TypeError, world.call("scaled", "3"));
// @ts-expect-error
await failure(TypeError, world.do(fire, "stoke", { agnet: camp }));

const ahead = await world.fork();
await failure(HoyleError, ahead.destroy(fire));
await ahead.bind("share", (total, among) => total * among);
same(await ahead.call("share", 2, 3), 6);
await ahead.destroy(await ahead.object(fire));
await ahead.release();
same(await fire.gone, false);

declare function gc(): void;
const bare = await rules.world();
await bare.watch("fill");
await bare.spawn("flask");
for (const _ of [1, 2]) await new Promise((resolve) => setTimeout(resolve)).then(gc);
same((await bare.frame()).changes, [[1, "fill", 500]]);

const why = (await world.why(camp, "temperature")).text;
const save = await world.save();
same(await (await rules.restore(save)).save(), save);

declare const process: { argv: string[] };
const nested = [];
for (const [name, n] of JSON.parse(process.argv[2] ?? "") as ["actions", number][]) {
  const deep = await rules.world();
  await deep.on_error(() => {});
  const result = await deep.call(name, n).catch((error: RuleError) => error.diagnostic.message);
  const again = await rules.restore(await deep.save());
  nested.push([result, (await deep.errors).map((error) => error.code), await again.save()]);
  await deep.release();
}
console.log(JSON.stringify({ save, why, nested }));
