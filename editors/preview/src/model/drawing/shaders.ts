// The shaders of a model's surfaces. Colours are in sRGB throughout, as in the classic game; only HD lighting is linear.

export const MOST_LIGHTS = 4;

const SURFACE = `
uniform sampler2D diffuse;
uniform vec4 tint;
uniform float cutoff;
uniform bool solid, lit;
in vec2 spot;

// A solid layer ignores the alpha of its texture, once that has cut it out, but it still fades.
vec4 surface(vec4 shade) {
  vec4 colour = texture(diffuse, spot) * tint * shade;
  if (colour.a < cutoff) discard;
  return vec4(colour.rgb, solid ? tint.a * shade.a : colour.a);
}
`;

const LIGHTS = `
// A light's place, or with a w of 0 the direction to it; where it starts and ends fading; and what it gives.
uniform int lightCount;
uniform vec4 lightPlaces[${MOST_LIGHTS}];
uniform vec2 lightRanges[${MOST_LIGHTS}];
uniform vec3 lightColours[${MOST_LIGHTS}], ambientLight;
in vec3 place, facing;

vec3 unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-20)); }
vec3 outward() { return unit(gl_FrontFacing ? facing : -facing); }
// The studio's lamps move with the camera, so that the side in view is always lit.
vec3 lamp(vec3 fromCamera) { return normalize(fromCamera * mat3(viewMatrix)); }
vec3 keyLamp() { return lamp(vec3(-0.45, 0.55, 0.7)); }

vec3 ownLights(vec3 normal) {
  vec3 sum = ambientLight;
  for (int index = 0; index < lightCount; index++) {
    vec4 light = lightPlaces[index];
    vec3 toLight = light.xyz - place * light.w;
    vec2 range = lightRanges[index];
    float reach = clamp((range.y - length(toLight)) / max(range.y - range.x, 1e-3), 0.0, 1.0);
    sum += lightColours[index] * max(dot(normal, unit(toLight)), 0.0) * mix(1.0, reach, light.w);
  }
  return sum;
}
`;

export const MESH_VERTEX = `
uniform mat3 uvMatrix;
uniform bool sphereMap;
in vec3 position, normal;
in vec4 tangent;
in vec2 uv;
out vec3 place, facing;
out vec4 along;
out vec2 spot;

void main() {
  vec4 seen = viewMatrix * vec4(position, 1);
  vec2 mirrored = reflect(normalize(seen.xyz), normalize(mat3(viewMatrix) * normal)).xy * vec2(0.5, -0.5) + 0.5;
  spot = (uvMatrix * vec3(sphereMap ? mirrored : uv, 1)).xy;
  place = position;
  facing = normal;
  along = tangent;
  gl_Position = projectionMatrix * seen;
}
`;

export const CLASSIC_FRAGMENT = `${SURFACE}${LIGHTS}
void main() {
  pixel = surface(vec4(1));
  if (!lit) return;
  vec3 normal = outward();
  float studio = 0.56 + 0.08 * normal.z + 0.52 * max(dot(normal, keyLamp()), 0.0);
  pixel.rgb *= clamp(studio + ownLights(normal), 0.0, 1.1);
}
`;

export const HD_FRAGMENT = `${SURFACE}${LIGHTS}
uniform sampler2D normalMap, ormMap, emissiveMap, teamMap;
uniform bool hasTangents;
uniform float emissiveGain, fresnelOpacity, fresnelTeamColour;
uniform vec3 fresnelColour;
in vec4 along;

vec3 linear(vec3 colour) { return pow(max(colour, 0.0), vec3(2.2)); }

vec3 bumped(vec3 normal) {
  vec3 tangent = along.xyz, bitangent = cross(facing, along.xyz) * along.w;
  if (!hasTangents) {
    vec3 acrossX = cross(dFdy(place), normal), acrossY = cross(normal, dFdx(place));
    tangent = acrossX * dFdx(spot.x) + acrossY * dFdy(spot.x);
    // Green leans towards the top of the texture.
    bitangent = -acrossX * dFdx(spot.y) - acrossY * dFdy(spot.y);
  }
  vec2 lean = texture(normalMap, spot).xy * 2.0 - 1.0;
  return unit(unit(tangent) * lean.x + unit(bitangent) * lean.y + normal * sqrt(max(1.0 - dot(lean, lean), 0.01)));
}

// A soft sky over a dark floor, which a rough surface blurs.
vec3 surroundings(vec3 direction, float roughness) {
  float blur = 0.15 + roughness;
  return mix(vec3(0.16, 0.145, 0.13), vec3(0.5, 0.53, 0.6), smoothstep(-blur, blur, direction.z));
}

// Lambert, and GGX with Kelemen's visibility.
vec3 reflected(vec3 toLamp, vec3 toEye, vec3 normal, vec3 matt, vec3 gloss, float roughness) {
  vec3 halfway = unit(toLamp + toEye);
  float spread = pow(roughness, 4.0), aligned = max(dot(normal, halfway), 0.0), steep = max(dot(toLamp, halfway), 0.1);
  float facets = spread / pow(aligned * aligned * (spread - 1.0) + 1.0, 2.0);
  vec3 fresnel = mix(gloss, vec3(1), pow(max(1.0 - steep, 0.0), 5.0));
  return (matt + fresnel * facets / (4.0 * steep * steep)) * max(dot(normal, toLamp), 0.0);
}

void main() {
  vec3 normal = bumped(outward());
  vec4 orm = texture(ormMap, spot);
  vec3 team = texture(teamMap, spot).rgb, glow = linear(texture(emissiveMap, spot).rgb) * emissiveGain;
  pixel = surface(vec4(1));
  vec3 colour = linear(pixel.rgb * mix(vec3(1), team, orm.a));
  if (lit) {
    vec3 toEye = unit(cameraPosition - place);
    float roughness = clamp(orm.g, 0.12, 1.0), edge = clamp(1.0 - dot(normal, toEye), 0.0, 1.0);
    vec3 matt = colour * (1.0 - orm.b), gloss = mix(vec3(0.04), colour, orm.b);
    vec3 sheen = mix(gloss, max(gloss, 1.0 - roughness), pow(edge, 5.0));
    colour = orm.r * (matt * surroundings(normal, 1.0) + sheen * surroundings(reflect(-toEye, normal), roughness));
    colour += vec3(0.95, 0.9, 0.82) * reflected(keyLamp(), toEye, normal, matt, gloss, roughness);
    colour += vec3(0.35, 0.42, 0.55) * reflected(lamp(vec3(0.8, 0.3, -0.4)), toEye, normal, matt, gloss, roughness);
    colour += 0.3 * matt * clamp(ownLights(normal), 0.0, 1.0);
    vec3 rim = linear(mix(fresnelColour, team, fresnelTeamColour));
    colour = mix(colour, rim, clamp(fresnelOpacity * edge * edge, 0.0, 1.0));
    // Highlights roll off, and all below 0.75 stays as it is.
    colour = min(colour, 0.75) + 0.25 * (1.0 - exp(-4.0 * max(colour - 0.75, 0.0)));
  }
  pixel.rgb = pow(max(colour + glow, 0.0), vec3(1.0 / 2.2));
}
`;

export const QUAD_VERTEX = `
uniform mat3 uvMatrix;
in vec3 position;
in vec4 shade;
in vec2 uv;
out vec4 quadShade;
out vec2 spot;

void main() {
  spot = (uvMatrix * vec3(uv, 1)).xy;
  quadShade = clamp(shade, 0.0, 1.0);
  gl_Position = projectionMatrix * viewMatrix * vec4(position, 1);
}
`;

export const QUAD_FRAGMENT = `${SURFACE}
in vec4 quadShade;
void main() { pixel = surface(quadShade); }
`;
