// What lies under the dots: the minimap, the map's edges, and a grid.
import * as THREE from "three";

import { bytes } from "../shared/arrays";
import type { Area, Ground } from "./messages";

const TILE = 128;
const GRID_TILES = 8;
/** Of the largest map that the World Editor makes. */
const LARGEST: Area = { west: -256 * TILE, south: -256 * TILE, east: 256 * TILE, north: 256 * TILE };

/** Grey shows on any theme. */
function lines(points: number[], opacity: number): THREE.LineSegments<THREE.BufferGeometry, THREE.Material> {
  const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(points, 3));
  return new THREE.LineSegments(geometry, new THREE.LineBasicMaterial({ color: 0x888888, opacity, transparent: true }));
}

function grid({ west, south, east, north }: Area, stepX: number, stepY: number): number[] {
  const points = [];
  for (let x = west; x <= east; x += stepX) points.push(x, south, 0, x, north, 0);
  for (let y = south; y <= north; y += stepY) points.push(west, y, 0, east, y, 0);
  return points;
}

const outline = (area: Area) => grid(area, area.east - area.west, area.north - area.south);

function minimapOver(area: Area, picture: NonNullable<Ground["minimap"]>) {
  const [width, height] = [area.east - area.west, area.north - area.south];
  const map = new THREE.DataTexture(bytes(picture.pixels), picture.width, picture.height);
  map.magFilter = map.minFilter = THREE.LinearFilter;
  map.center.set(0.5, 0.5);
  map.repeat.set(width, -height).divideScalar(Math.max(width, height)); // Its first row is the northmost.
  map.needsUpdate = true;
  // Dimmed, so that the dots stand out.
  const material = new THREE.MeshBasicMaterial({ map, color: new THREE.Color(0.8, 0.8, 0.8) });
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(width, height), material);
  mesh.position.set(area.west + width / 2, area.south + height / 2, 0.1);
  return mesh;
}

export class GroundPicture {
  readonly group = new THREE.Group();
  readonly minimap?: ReturnType<typeof minimapOver>;
  private readonly lines: ReturnType<typeof lines>[];

  constructor({ terrain, playable, minimap }: Ground) {
    const edges = [terrain, playable].flatMap((area) => (area ? outline(area) : []));
    const step = GRID_TILES * TILE;
    this.lines = [lines(grid(terrain ?? LARGEST, step, step), 0.2), lines(edges, 0.7)];
    this.group.add(...this.lines);
    if (playable && minimap) this.group.add((this.minimap = minimapOver(playable, minimap)));
  }

  dispose(): void {
    this.group.removeFromParent();
    this.minimap?.material.map?.dispose();
    for (const each of [...this.lines, this.minimap]) {
      each?.geometry.dispose();
      each?.material.dispose();
    }
  }
}
