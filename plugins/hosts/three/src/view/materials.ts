import { DoubleSide, FrontSide, type Material, MeshStandardMaterial, ShaderMaterial } from "three";

/** What is painted on a surface so that its form and its spin can be seen. */
export const Pattern = { none: 0, edges: 1, quarters: 2, grid: 3 } as const;
export type Pattern = (typeof Pattern)[keyof typeof Pattern];

const VARYINGS = "varying vec3 vLocal; varying vec3 vHalf; varying vec3 vPlace; varying vec3 vFacing;\n";

const PATTERN_VERTEX = /* glsl */ `
  vHalf = vec3(length(instanceMatrix[0].xyz), length(instanceMatrix[1].xyz), length(instanceMatrix[2].xyz));
  vLocal = position * vHalf;
  vPlace = (instanceMatrix * vec4(position, 1.0)).xyz;
  vFacing = mat3(instanceMatrix) * (normal / vHalf);`;

const PATTERN_FUNCTIONS = /* glsl */ `
  uniform int pattern;

  // A cube from -1 to 1 is stretched to each box, so the middle of the three gaps is the way to the nearest edge.
  float edges() {
    vec3 gap = vHalf - abs(vLocal);
    float toEdge = max(min(gap.x, gap.y), min(max(gap.x, gap.y), gap.z));
    float width = 0.06 * min(vHalf.x, min(vHalf.y, vHalf.z));
    float pixel = length(fwidth(vLocal));
    return 0.42 * (1.0 - smoothstep(0.0, width + pixel, toEdge)) * min(1.0, 4.0 * width / pixel);
  }

  float quarters() {
    vec2 side = clamp(vLocal.xz / (fwidth(vLocal.xz) + 1e-9), -1.0, 1.0);
    return 0.17 + 0.17 * side.x * side.y;
  }

  // Lines fade out before they crowd to the width of a pixel.
  float lines(vec2 place) {
    vec2 pixel = fwidth(place) + 1e-9;
    vec2 near = 1.0 - min(abs(fract(place - 0.5) - 0.5) / pixel, 1.0);
    near *= 1.0 - smoothstep(0.02, 0.15, pixel);
    return max(near.x, near.y);
  }

  float grid() {
    vec3 facing = abs(vFacing);
    vec2 place = facing.y >= 0.7 * max(facing.x, facing.z) ? vPlace.xz : facing.x > facing.z ? vPlace.yz : vPlace.xy;
    return -0.3 * max(lines(place), max(lines(place / 10.0), 0.35 * lines(place * 10.0)));
  }`;

const PATTERN_FRAGMENT = /* glsl */ `
  diffuseColor.rgb *= 1.0 - (pattern == 1 ? edges() : pattern == 2 ? quarters() : pattern == 3 ? grid() : 0.0);`;

/** Materials are shared by all views and never disposed, so that their shaders are compiled once. */
const shared = new Map<string, Material>();

export function sharedMaterial(key: string, make: () => Material): Material {
  if (!shared.has(key)) shared.set(key, make());
  return shared.get(key) as Material;
}

/** Opacity is rounded to this many levels, which bounds the number of materials. */
const OPACITIES = 50;

/** For instances with colours. The pattern is a uniform, so all patterns are one shader. */
export function solidMaterial(pattern: Pattern, opacity = 1, twoSided = false): Material {
  const level = Math.round(Math.min(Math.max(opacity, 0), 1) * OPACITIES) / OPACITIES;
  return sharedMaterial(`solid ${pattern} ${level} ${twoSided}`, () => {
    const material = new MeshStandardMaterial({
      roughness: pattern === Pattern.grid ? 0.95 : 0.45,
      side: twoSided ? DoubleSide : FrontSide,
      opacity: level,
      transparent: level < 1,
      depthWrite: level === 1,
    });
    material.onBeforeCompile = (shader) => {
      shader.uniforms.pattern = { value: pattern };
      shader.vertexShader = VARYINGS + shader.vertexShader.replace("#include <begin_vertex>", `$&${PATTERN_VERTEX}`);
      shader.fragmentShader =
        VARYINGS +
        PATTERN_FUNCTIONS +
        "\n" +
        shader.fragmentShader.replace("#include <color_fragment>", `$&${PATTERN_FRAGMENT}`);
    };
    return material;
  });
}

/** Discs that face the camera and fade to their rim. An instance's scale is its radius and then its opacity. */
export function puffMaterial(): Material {
  const vertexShader = /* glsl */ `
    varying vec2 vOffset; varying vec4 vTint;
    void main() {
      vOffset = position.xy;
      vTint = vec4(instanceColor, instanceMatrix[1].y);
      vec4 center = modelViewMatrix * instanceMatrix[3];
      center.xy += 1.5 * instanceMatrix[0].x * length(modelMatrix[0].xyz) * position.xy;
      gl_Position = projectionMatrix * center;
    }`;
  const fragmentShader = /* glsl */ `
    varying vec2 vOffset; varying vec4 vTint;
    void main() {
      float body = max(0.0, 1.0 - dot(vOffset, vOffset));
      gl_FragColor = vec4(vTint.rgb * (0.9 + 0.25 * vOffset.y), vTint.a * body * body);
      #include <tonemapping_fragment>
      #include <colorspace_fragment>
    }`;
  return sharedMaterial(
    "puff",
    () => new ShaderMaterial({ vertexShader, fragmentShader, transparent: true, depthWrite: false }),
  );
}
