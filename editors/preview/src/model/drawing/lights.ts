import { Vector2, Vector3, Vector4 } from "three";
import type { Track } from "../../scene";
import type { Pose } from "../animation/skeleton";
import { sample, sampleNumber } from "../animation/tracks";
import { MOST_LIGHTS } from "./shaders";

const several = <Item>(make: () => Item) => ({ value: Array.from({ length: MOST_LIGHTS }, make) });

/** The model's own lights, as uniforms that all its surfaces share. */
export class Lights {
  readonly uniforms = {
    lightCount: { value: 0 },
    lightPlaces: several(() => new Vector4()),
    lightRanges: several(() => new Vector2()),
    lightColours: several(() => new Vector3()),
    ambientLight: { value: new Vector3() },
  };

  moveTo(pose: Pose): void {
    const { lightCount, lightPlaces, lightRanges, lightColours, ambientLight } = this.uniforms;
    const number = (track: Track) => sampleNumber(track, pose.moment);
    const given = (colour: Track, intensity: Track) =>
      new Vector3().fromArray(sample(colour, pose.moment)).multiplyScalar(number(intensity));
    lightCount.value = 0;
    ambientLight.value.setScalar(0);
    for (const node of pose.skeleton.nodes) {
      const { light } = node;
      if (!light || number(node.visibility) <= 0) continue;
      ambientLight.value.add(given(light.ambientColour, light.ambientIntensity));
      if (light.type === "Ambient" || lightCount.value === MOST_LIGHTS) continue;
      const index = lightCount.value++;
      const place = light.type === "Directional" ? new Vector4(0, 0, 1, 0) : new Vector4(...node.pivot, 1);
      lightPlaces.value[index] = place.applyMatrix4(pose.joint(node).matrix);
      lightRanges.value[index] = new Vector2(number(light.attenuationStart), number(light.attenuationEnd));
      lightColours.value[index] = given(light.colour, light.intensity);
    }
  }
}
