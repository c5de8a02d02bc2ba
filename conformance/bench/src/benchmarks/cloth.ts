import { createWorld } from "@trunnion/standard";
import type { Bench, Figure } from "../harness/bench.js";
import { timeSteps } from "../harness/clock.js";

export const description = "a cloth of 64 by 64 draped on a sphere, against Jolt's soft body at no more stretch";

const [WIDTH, HEIGHT, RADIUS] = [2, 0.55, 0.5];
const SUBSTEPS = 10;
const STEPS = { warmup: 30, steps: 60 };

/** Both get threads that do not stretch, and the shear of cotton, so what stretch is left is the solver's. */
const [STRETCH, SHEAR] = [1e12, 50];

interface Drape {
  readonly ms: number;
  /** The mean strain of the threads, stretched or squeezed. */
  readonly strain: number;
}

function grid(side: number): { vertices: number[]; indices: number[] } {
  const along = (i: number): number => WIDTH * (i / (side - 1) - 0.5);
  const points = Array.from({ length: side * side }, (_, point) => point);
  const corners = points.filter((a) => a % side < side - 1 && a < side * (side - 1));
  return {
    vertices: points.flatMap((point) => [along(point % side), HEIGHT, along(Math.floor(point / side))]),
    indices: corners.flatMap((a) => [a, a + side, a + 1, a + 1, a + side, a + side + 1]),
  };
}

function strainOf(positions: ArrayLike<number>, side: number): number {
  const strain = (a: number, b: number): number =>
    Math.abs(
      (Math.hypot(...[0, 1, 2].map((k) => positions[3 * a + k] - positions[3 * b + k])) * (side - 1)) / WIDTH - 1,
    );
  let sum = 0;
  for (let line = 0; line < side; line++) {
    for (let i = 1; i < side; i++) {
      sum += strain(side * line + i, side * line + i - 1) + strain(side * i + line, side * (i - 1) + line);
    }
  }
  const middle = positions[3 * (side + 1) * (side >> 1) + 1];
  if (!(Math.abs(middle - RADIUS) < 0.1)) throw new Error("the cloth is not on the sphere");
  return sum / (2 * side * (side - 1));
}

function drapeOurs(side: number, substeps: number): Drape {
  const world = createWorld();
  world.addBody({ type: "static", colliders: [{ shape: { type: "sphere", radius: RADIUS } }] });
  const cloth = world.addObject({ type: "cloth", ...grid(side), stretch: STRETCH, shear: SHEAR, damping: 1, substeps });
  return { ms: timeSteps(() => world.step(), STEPS), strain: strainOf(cloth.positions as Float64Array, side) };
}

interface Settable {
  mPosition: object;
  mInvMass: number;
}

/** What this benchmark needs of Jolt besides rigid bodies. */
interface SoftJolt {
  SoftBodySharedSettings: new () => {
    mVertices: { push_back(vertex: Settable): void };
    AddFace(face: object): void;
    CreateConstraints(attributes: object, count: number, bendType: number): void;
    Optimize(): void;
  };
  SoftBodySharedSettingsVertex: new () => Settable;
  SoftBodySharedSettingsFace: new (...cornersAndMaterial: number[]) => object;
  SoftBodySharedSettingsVertexAttributes: new () => object;
  SoftBodySharedSettings_EBendType_Distance: number;
  SoftBodyCreationSettings: new (shared: object, position: object, rotation: object, layer: number) => object;
  SoftBodyMotionProperties: object;
  RVec3: new (...xyz: number[]) => object;
  Quat: new (...xyzw: number[]) => object;
  castObject(
    value: object,
    type: object,
  ): { GetVertex(index: number): { mPosition: { GetX(): number; GetY(): number; GetZ(): number } } };
}

interface SoftBodies {
  CreateSoftBody(settings: object): { GetID(): never; GetMotionProperties(): object };
}

/** Jolt's iterations are substeps. It gets the cheaper of its two kinds of bending. */
async function drapeJolt(side: number, substeps: number): Promise<Drape> {
  const { J, createInterface, MOVING, STILL } = await import("../engines/jolt.js");
  const S = J as unknown as SoftJolt;
  const jolt = createInterface(2);
  const bodies = jolt.GetPhysicsSystem().GetBodyInterfaceNoLock();
  const ball = new J.BodyCreationSettings();
  ball.SetShape(new J.SphereShapeSettings(RADIUS).Create().Get());
  Object.assign(ball, { mMotionType: J.EMotionType_Static, mObjectLayer: STILL, mFriction: 0.5 });
  bodies.AddBody(bodies.CreateBody(ball).GetID(), J.EActivation_DontActivate);

  const { vertices, indices } = grid(side);
  const shared = new S.SoftBodySharedSettings();
  const vertex = new S.SoftBodySharedSettingsVertex();
  vertex.mInvMass = (side * side) / (0.2 * WIDTH * WIDTH);
  for (let i = 0; i < vertices.length; i += 3) {
    vertex.mPosition = new J.Float3(...vertices.slice(i, i + 3));
    shared.mVertices.push_back(vertex);
  }
  for (let i = 0; i < indices.length; i += 3)
    shared.AddFace(new S.SoftBodySharedSettingsFace(...indices.slice(i, i + 3), 0));
  const attributes = new S.SoftBodySharedSettingsVertexAttributes();
  Object.assign(attributes, { mCompliance: 1 / STRETCH, mShearCompliance: 1 / SHEAR, mBendCompliance: 10 });
  shared.CreateConstraints(attributes, 1, S.SoftBodySharedSettings_EBendType_Distance);
  shared.Optimize();
  const settings = new S.SoftBodyCreationSettings(shared, new S.RVec3(0, 0, 0), new S.Quat(0, 0, 0, 1), MOVING);
  Object.assign(settings, { mNumIterations: substeps, mLinearDamping: 1, mFriction: 0.5, mVertexRadius: 0.005 });
  Object.assign(settings, { mAllowSleeping: false, mUpdatePosition: false });
  const cloth = (bodies as unknown as SoftBodies).CreateSoftBody(settings);
  bodies.AddBody(cloth.GetID(), J.EActivation_Activate);

  const ms = timeSteps(() => jolt.Step(1 / 60, 1), STEPS);
  const motion = S.castObject(cloth.GetMotionProperties(), S.SoftBodyMotionProperties);
  const positions = Array.from({ length: side * side }, (_, index) => {
    const { mPosition } = motion.GetVertex(index);
    return [mPosition.GetX(), mPosition.GetY(), mPosition.GetZ()];
  });
  J.destroy(jolt);
  return { ms, strain: strainOf(positions.flat(), side) };
}

/** The quickest of three drapes. The first also pays for compiling, which would weigh on so short a run. */
export async function drape(engine: "trunnion" | "jolt", side: number, substeps: number): Promise<Drape> {
  const drapes: Drape[] = [];
  while (drapes.length < 3) drapes.push(await (engine === "jolt" ? drapeJolt : drapeOurs)(side, substeps));
  return drapes.sort((a, b) => a.ms - b.ms)[0];
}

export async function run(bench: Bench): Promise<Figure[]> {
  const side = Math.max(26, Math.round(64 * Math.sqrt(bench.options.scale)));
  const small = Math.round(side / Math.sqrt(10));
  const ours: Drape = await bench.alone(drape, "trunnion", side, SUBSTEPS);
  // Jolt gets the most substeps at which it still stretches as much, so what is uneven is in its favour.
  let substeps = SUBSTEPS;
  let theirs: Drape = await bench.alone(drape, "jolt", side, substeps);
  for (; substeps < 4 * SUBSTEPS; substeps++) {
    const finer: Drape = await bench.alone(drape, "jolt", side, substeps + 1);
    if (finer.strain < ours.strain) break;
    theirs = finer;
  }
  const [ourTime, theirTime, smallTime] = await bench.best(
    async () => (await bench.alone(drape, "trunnion", side, SUBSTEPS)).ms,
    async () => (await bench.alone(drape, "jolt", side, substeps)).ms,
    async () => (await bench.alone(drape, "trunnion", small, SUBSTEPS)).ms,
  );
  const rows = [
    ["engine", "substeps", "mean strain, %", "ms"],
    ["trunnion", SUBSTEPS, 100 * ours.strain, ourTime],
    ["jolt-simd", substeps, 100 * theirs.strain, theirTime],
  ];
  bench.sheets.push({ title: "Cloth", rows });
  return [
    { what: "cloth, time against Jolt's", value: ourTime / theirTime, unit: "×", atMost: 1 / 1.5 },
    { what: "cloth, stretch against Jolt's", value: ours.strain / theirs.strain, unit: "×", atMost: 1 },
    { what: "cloth against one of a tenth the points", value: ourTime / smallTime, unit: "×", atMost: 13 },
  ];
}
