import { ClampToEdgeWrapping, DataTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping } from "three";
import type { Texture, TextureMessage } from "../../scene";
import { bytes } from "../../shared/arrays";
import { TEAMS } from "../teams";
import { type Picture, teamPictures } from "./pictures";

/** The pictures of a scene's textures, and their copies on the graphics card. */
export class Textures {
  private readonly files = new Map<string, Picture>();
  /** A picture needs a copy for each way that it wraps. */
  private readonly uploaded = new Map<Picture, Map<string, DataTexture>>();
  private team = { index: -1, pictures: teamPictures("white") };
  /** Why a file has no picture. */
  readonly problems = new Map<string, string>();

  receive({ file, picture, problem }: TextureMessage): void {
    this.forget(file);
    if (picture) this.files.set(file, { ...picture, pixels: bytes(picture.pixels) });
    if (problem !== null) this.problems.set(file, problem);
  }

  /** Whether every file has come, or is known to be missing. */
  hasHeardOf(textures: readonly Texture[]): boolean {
    return textures.every(({ file }) => file === null || this.files.has(file) || this.problems.has(file));
  }

  keepOnly(textures: readonly Texture[]): void {
    const named = new Set(textures.map((texture) => texture.file));
    for (const file of [...this.files.keys(), ...this.problems.keys()]) if (!named.has(file)) this.forget(file);
  }

  setTeam(index: number): void {
    if (index === this.team.index) return;
    for (const picture of Object.values(this.team.pictures)) this.release(picture);
    this.team = { index, pictures: teamPictures(TEAMS[index]?.colour ?? "white") };
  }

  teamPicture(kind: "colour" | "glow"): Picture {
    return this.team.pictures[kind];
  }

  picture(texture: Texture | undefined): Picture | undefined {
    if (texture?.team) return this.teamPicture(texture.team);
    return texture?.file ? this.files.get(texture.file) : undefined;
  }

  upload(picture: Picture, wrapWidth = false, wrapHeight = false): DataTexture {
    const copies = this.uploaded.get(picture) ?? new Map<string, DataTexture>();
    this.uploaded.set(picture, copies);
    const wrapping = [wrapWidth, wrapHeight].join();
    let copy = copies.get(wrapping);
    if (!copy) {
      copy = new DataTexture(picture.pixels, picture.width, picture.height);
      copy.wrapS = wrapWidth ? RepeatWrapping : ClampToEdgeWrapping;
      copy.wrapT = wrapHeight ? RepeatWrapping : ClampToEdgeWrapping;
      copy.magFilter = LinearFilter;
      copy.minFilter = LinearMipmapLinearFilter;
      copy.generateMipmaps = true;
      copy.anisotropy = 4;
      copy.needsUpdate = true;
      copies.set(wrapping, copy);
    }
    return copy;
  }

  private forget(file: string): void {
    const picture = this.files.get(file);
    if (picture) this.release(picture);
    this.files.delete(file);
    this.problems.delete(file);
  }

  private release(picture: Picture): void {
    for (const copy of this.uploaded.get(picture)?.values() ?? []) copy.dispose();
    this.uploaded.delete(picture);
  }
}
