import { type PerspectiveCamera, Plane, Vector2, Vector3 } from "three";

const INK = "rgb(12 14 18 / 70%)";
const LABEL_HEIGHT = 18;
const LONGEST_LABEL = 48;

export function penFor(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("The browser cannot draw on a canvas.");
  return pen;
}

/** Draws lines, dots and words at places in the model, on a canvas over the picture. They show through everything. */
export class Sketch {
  readonly canvas = document.createElement("canvas");
  private readonly pen = penFor(this.canvas);
  private readonly size = new Vector2();
  private readonly nearPlane = new Plane();
  private labels: DOMRect[] = [];
  private blank = true;

  constructor(private readonly camera: PerspectiveCamera) {}

  resize(width: number, height: number, pixelRatio: number): void {
    this.size.set(width, height);
    [this.canvas.width, this.canvas.height] = [width * pixelRatio, height * pixelRatio];
    this.pen.scale(pixelRatio, pixelRatio);
    this.pen.font = `11px ${getComputedStyle(this.canvas).fontFamily}`;
    this.pen.textBaseline = "middle";
    this.pen.lineJoin = this.pen.lineCap = "round";
  }

  clear(): void {
    if (!this.blank) this.pen.clearRect(0, 0, this.size.x, this.size.y);
    this.blank = true;
    this.labels = [];
    const ahead = this.camera.getWorldDirection(new Vector3());
    this.nearPlane.set(ahead, -ahead.dot(this.camera.position) - this.camera.near);
  }

  /** In CSS pixels. Null for a point behind the camera. */
  onScreen(point: Vector3): Vector2 | null {
    return this.nearPlane.distanceToPoint(point) >= 0 ? this.projected(point) : null;
  }

  /** The length in the model that covers so many pixels at this place. */
  lengthAt(point: Vector3, pixels: number): number {
    const depth = this.nearPlane.distanceToPoint(point) + this.camera.near;
    return (this.camera.getViewSize(depth, new Vector2()).y * pixels) / this.size.y;
  }

  lines(paths: Vector3[][], colour: string, width = 1.25): void {
    this.begin();
    for (const path of paths) {
      path.forEach((point, index) => {
        const next = path[index + 1];
        if (next) this.segment(point, next);
      });
    }
    this.stroke("rgb(12 14 18 / 35%)", width + 1.5);
    this.stroke(colour, width);
  }

  faces(faces: Vector3[][], colour: string): void {
    for (const face of faces) {
      this.begin();
      for (const { x, y } of face.flatMap((point) => this.onScreen(point) ?? [])) this.pen.lineTo(x, y);
      this.pen.closePath();
      this.fill(`color-mix(in srgb, ${colour} 45%, transparent)`);
      this.stroke(colour, 1.25);
    }
  }

  dots(points: Vector3[], colour: string, radius: number): void {
    this.begin();
    for (const { x, y } of points.flatMap((point) => this.onScreen(point) ?? [])) {
      this.pen.moveTo(x + radius, y);
      this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    }
    this.stroke(INK, radius / 1.5);
    this.fill(colour);
  }

  /** It is left out where it would cover an earlier one. */
  label(point: Vector3, text: string, colour: string): void {
    const spot = this.onScreen(point);
    if (!spot || !text) return;
    const shown = text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL)}…` : text;
    const width = this.pen.measureText(shown).width + 10;
    const left = spot.x + 8 + width > this.size.x ? spot.x - 8 - width : spot.x + 8;
    const box = new DOMRect(left, spot.y - LABEL_HEIGHT - 2, width, LABEL_HEIGHT);
    const covers = (other: DOMRect) =>
      box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
    if (this.labels.some(covers)) return;
    this.labels.push(box);
    this.begin();
    this.pen.roundRect(box.x, box.y, box.width, box.height, 4);
    this.fill(INK);
    this.pen.fillStyle = colour;
    this.pen.fillText(shown, box.x + 5, box.y + LABEL_HEIGHT / 2 + 0.5);
  }

  private projected(point: Vector3): Vector2 {
    const { x, y } = point.clone().project(this.camera);
    return new Vector2((1 + x) / 2, (1 - y) / 2).multiply(this.size);
  }

  /** The part of it that is in front of the camera. */
  private segment(from: Vector3, to: Vector3): void {
    const [first, last] = [this.nearPlane.distanceToPoint(from), this.nearPlane.distanceToPoint(to)];
    if (first < 0 && last < 0) return;
    const crossing = () => from.clone().lerp(to, first / (first - last));
    const [start, end] = [this.projected(first < 0 ? crossing() : from), this.projected(last < 0 ? crossing() : to)];
    this.pen.moveTo(start.x, start.y);
    this.pen.lineTo(end.x, end.y);
  }

  private begin(): void {
    this.blank = false;
    this.pen.beginPath();
  }

  private stroke(colour: string, width: number): void {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = width;
    this.pen.stroke();
  }

  private fill(colour: string): void {
    this.pen.fillStyle = colour;
    this.pen.fill();
  }
}
