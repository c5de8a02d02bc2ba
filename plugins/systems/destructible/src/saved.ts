import type { BodyDescription, Vec3 } from "@trunnion/core";
import { NONE, pathTo, TrunnionError } from "@trunnion/core";
import { copyOf } from "@trunnion/points";
import { bulkOf, Mould, solidsOf, traitsOf } from "./bodies.js";
import type { DestructibleState } from "./description.js";
import type { Model } from "./model.js";
import { BROKEN, type Storage } from "./storage.js";

/** How far an object has broken, or nothing if it has never been damaged. */
export function describeState(storage: Storage, object: number): DestructibleState | undefined {
  if (storage.edges.count(object) === 0) return undefined;
  const { solid, isOfColliders } = storage.recipes.get(object);
  const pieces = storage.piecesOf(object).map((piece) => {
    const age = storage.time - storage.pieces.columns.birth[piece];
    const own = { chunks: storage.chunksOf(piece), origin: storage.originOf(piece), age };
    if (piece === storage.objects.columns.body[object]) return own;
    const body = storage.handleOf(piece);
    const { type, position, velocity, angularVelocity, mass, enabled } = body;
    return { ...own, body: { ...traitsOf(body), type, position, velocity, angularVelocity, mass, enabled } };
  });
  return {
    solid: isOfColliders ? copyOf(solid) : undefined,
    materials: copyOf(storage.settings.get(object).materials),
    damage: storage.edges.view(object, "damage").slice(),
    pieces,
  };
}

function checkState({ damage, pieces }: DestructibleState, model: Model, path: string): void {
  const refuse = (field: string, reason: string): never => {
    throw new TrunnionError("invalid-value", pathTo(path, field), reason);
  };
  const count = model.chunks.length;
  if (damage.length !== model.levels.length) {
    refuse("damage", `expected ${model.levels.length} numbers, got ${damage.length}: it is of another cut`);
  }
  if (Array.from(damage).some((value) => value < 0 && value !== BROKEN)) refuse("damage", "must be -1, or at least 0");
  if (pieces.filter(({ body }) => !body).length > 1) refuse("pieces", "only one may be without a body");
  const carriers = new Int32Array(count).fill(NONE);
  for (const [piece, { chunks }] of pieces.entries()) {
    const field = `pieces[${piece}].chunks`;
    if (chunks.length === 0) refuse(field, "expected at least one chunk");
    for (let i = 0; i < chunks.length; i++) {
      const isFree = carriers[chunks[i]] === NONE && (i === 0 || chunks[i] > chunks[i - 1]);
      if (!isFree) refuse(field, `expected rising whole numbers below ${count} that no other piece has`);
      carriers[chunks[i]] = piece;
    }
  }
  const spanning = model.cut.edges.findIndex(
    ({ a, b }, edge) => damage[edge] !== BROKEN && carriers[a] !== carriers[b],
  );
  if (spanning !== NONE) refuse(`damage[${spanning}]`, "must be -1, as that edge lies between two pieces");
}

/** Checks a state and makes its bodies. It gives the function that then puts them in an object's tables. */
export function prepareState(
  storage: Storage,
  state: DestructibleState,
  { model, body, id }: { model: Model; body: number; id: number },
  path: string,
): (object: number) => void {
  const { host, time } = storage;
  checkState(state, model, path);
  const own = storage.handleOf(body);
  const looks = solidsOf(own)[0]?.extras;
  const pieces = state.pieces.map(({ age, ...piece }, index) => {
    const [chunks, origin] = [Array.from(piece.chunks), piece.origin as Vec3];
    if (!piece.body) return { row: body, chunks, origin, age };
    const heft = (piece.body.mass as number) / bulkOf(model, chunks).mass;
    const matter = new Mould(model, state.materials ?? [{}], heft, looks).describe(chunks, origin);
    const description: BodyDescription = { extras: own.extras, ...matter, ...piece.body };
    const made = host.addBody(description, id, pathTo(path, `pieces[${index}].body`));
    return { row: host.bodyRow(made, ""), chunks, origin, age };
  });
  return (object) => {
    storage.pieces.clear(body);
    storage.chunks.reset(object, model.chunks.length);
    for (const { row, chunks, origin, age } of pieces) storage.assign(row, object, chunks, origin, time - age);
    const start = storage.edges.reset(object, state.damage.length);
    storage.edges.columns.damage.set(state.damage, start);
  };
}
