import { BufferAttribute, BufferGeometry, DoubleSide, GLSL3, type IUniform, Mesh, RawShaderMaterial } from "three";

const HEAD = `
precision highp float;
uniform mat4 viewMatrix, projectionMatrix;
uniform vec3 cameraPosition;
`;

/** A material that is drawn in the order that it was added in. The fragment shader sets `pixel`. */
export function program(vertex: string, fragment: string, uniforms: Record<string, IUniform>): RawShaderMaterial {
  return new RawShaderMaterial({
    glslVersion: GLSL3,
    vertexShader: HEAD + vertex,
    fragmentShader: `${HEAD}out vec4 pixel;\n${fragment}`,
    uniforms,
    transparent: true,
    forceSinglePass: true,
    side: DoubleSide,
    depthWrite: false,
  });
}

/** Extents are often wrong, and vertices move, so nothing is left out for being off the screen. */
export function unculled<Drawn extends { frustumCulled: boolean }>(object: Drawn): Drawn {
  object.frustumCulled = false;
  return object;
}

/** Runs a fragment shader on every pixel. It is given `spot`, from -1 to 1 on both axes. */
export function wholeScreen(fragment: string, uniforms: Record<string, IUniform>): Mesh {
  const vertex =
    "in vec3 position; out vec2 spot; void main() { spot = position.xy; gl_Position = vec4(position, 1); }";
  const material = program(vertex, `in vec2 spot;\n${fragment}`, uniforms);
  material.depthTest = false;
  const corners = new BufferAttribute(new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0]), 3);
  return unculled(new Mesh(new BufferGeometry().setAttribute("position", corners), material));
}

/** One colour, a little nearer than the surface that it lies on. */
export function flatColour(red: number, green: number, blue: number, alpha: number): RawShaderMaterial {
  return program(
    "in vec3 position; void main() { gl_Position = projectionMatrix * (viewMatrix * vec4(position, 1) * vec4(0.998, 0.998, 0.998, 1)); }",
    "uniform vec4 colour; void main() { pixel = colour; }",
    { colour: { value: [red, green, blue, alpha] } },
  );
}
