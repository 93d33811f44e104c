// How layers and particles look at one moment.
import { type DataTexture, Matrix3 } from "three";
import type { HdLayer, Layer, Particles, Scene, Track, Transform } from "../../scene";
import { type Moment, sample, sampleNumber } from "../animation/tracks";
import { partAt } from "../updates";
import type { Paint } from "./pass";
import {
  BLACK,
  CUT_OUT_STAND_IN,
  FLAT_NORMALS,
  MATT_ORM,
  PARTICLE_STAND_IN,
  type Picture,
  STAND_INS,
} from "./pictures";
import type { Textures } from "./textures";

/** For a geoset whose material is missing or empty. */
export const BARE_LAYER: Layer = {
  filterMode: "None",
  unshaded: false,
  sphereEnvMap: false,
  twoSided: true,
  noDepthTest: false,
  noDepthSet: false,
  wrapWidth: false,
  wrapHeight: false,
  texture: { under: [-1] },
  alpha: { under: [1] },
  textureAnim: null,
  uvSet: 0,
  hd: null,
};

const UNMOVED = new Matrix3();

/** The coordinates are shifted, and then turned and scaled about the middle of the texture. */
function uvMatrix(animation: Transform | undefined, moment: Moment): Matrix3 {
  if (!animation) return UNMOVED;
  const [u = 0, v = 0] = sample(animation.translation, moment);
  const [, , z = 0, w = 1] = sample(animation.rotation, moment);
  const [wide = 1, high = 1] = sample(animation.scaling, moment);
  return new Matrix3()
    .makeTranslation(0.5, 0.5)
    .multiply(new Matrix3().makeScale(wide, high))
    .multiply(new Matrix3().makeRotation(2 * Math.atan2(z, w)))
    .multiply(new Matrix3().makeTranslation(u - 0.5, v - 0.5));
}

export class Paints {
  constructor(
    private readonly scene: Scene,
    private readonly textures: Textures,
    private readonly moment: Moment,
    private readonly lighting: boolean,
  ) {}

  /** Null if nothing of it shows. */
  ofLayer(layer: Layer, colour: readonly number[] = [1, 1, 1], opacity = 1): Paint | null {
    const alpha = Math.min(opacity, 1) * Math.min(sampleNumber(layer.alpha, this.moment), 1);
    if (opacity <= 0 || alpha < 1 / 255) return null;
    // A plain stand-in would show no form without light.
    const isBare = !this.textures.picture(this.scene.textures[sampleNumber(layer.texture, this.moment)]);
    return {
      flags: layer,
      diffuse: this.slot(layer, layer.texture, STAND_INS[layer.filterMode]),
      tint: [...colour, alpha],
      uvMatrix: uvMatrix(partAt(this.scene.textureAnims, layer.textureAnim), this.moment),
      lit: this.lighting && (!layer.unshaded || isBare),
    };
  }

  hdUniforms(layer: Layer, hd: HdLayer): Record<string, unknown> {
    return {
      normalMap: this.slot(layer, hd.normal, FLAT_NORMALS),
      ormMap: this.slot(layer, hd.orm, MATT_ORM),
      emissiveMap: this.slot(layer, hd.emissive, BLACK),
      teamMap: this.slot(layer, hd.teamColour, this.textures.teamPicture("colour")),
      emissiveGain: sampleNumber(hd.emissiveGain, this.moment),
      fresnelColour: sample(hd.fresnelColour, this.moment),
      fresnelOpacity: sampleNumber(hd.fresnelOpacity, this.moment),
      fresnelTeamColour: sampleNumber(hd.fresnelTeamColour, this.moment),
    };
  }

  /** Undefined if its texture is missing. */
  pictureOf({ team, texture }: Particles): Picture | undefined {
    return team ? this.textures.teamPicture(team) : this.textures.picture(partAt(this.scene.textures, texture));
  }

  ofParticles(emitter: Particles): Paint {
    const filterMode = emitter.filterMode === "AlphaKey" ? "Transparent" : emitter.filterMode;
    const modulating = filterMode.startsWith("Modulate") ? STAND_INS[filterMode] : PARTICLE_STAND_IN;
    const standIn = filterMode === "Transparent" ? CUT_OUT_STAND_IN : modulating;
    return {
      flags: { ...BARE_LAYER, filterMode, noDepthSet: true },
      diffuse: this.textures.upload(this.pictureOf(emitter) ?? standIn),
      tint: [1, 1, 1, 1],
      uvMatrix: UNMOVED,
      lit: false,
    };
  }

  private slot(layer: Layer, track: Track, standIn: Picture): DataTexture {
    const texture = this.scene.textures[sampleNumber(track, this.moment)];
    const picture = this.textures.picture(texture) ?? standIn;
    return this.textures.upload(
      picture,
      layer.wrapWidth || texture?.wrapWidth,
      layer.wrapHeight || texture?.wrapHeight,
    );
  }
}
