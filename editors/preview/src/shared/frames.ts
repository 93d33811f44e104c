/** A longer gap between two frames is a stall, which the animation does not jump over. */
const LONGEST_STEP = 250;

/** Draws when asked to, or when the element's size or theme changes, and goes on only while something moves. */
export class FrameLoop {
  private pending: number | null = null;
  private last: number | null = null;
  private readonly waiting: (() => void)[] = [];

  /** `draw` is told how much time has passed, and says whether it wants another frame. */
  constructor(
    private readonly element: HTMLElement,
    private readonly draw: (sinceLast: number) => boolean,
  ) {
    new ResizeObserver(this.request).observe(element);
    // VS Code sets a theme's colours on the root element.
    new MutationObserver(this.request).observe(document.documentElement, { attributeFilter: ["style"] });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", this.request);
  }

  readonly request = (): void => {
    this.pending ??= requestAnimationFrame(this.run.bind(this));
  };

  drawn(): Promise<void> {
    return this.pending === null ? Promise.resolve() : new Promise((resolve) => this.waiting.push(resolve));
  }

  private run(now: number): void {
    this.pending = null;
    for (const resolve of this.waiting.splice(0)) resolve();
    // The browser sends a hidden page no frames. A hidden element has no size, and gets one when it is shown.
    const shown = this.element.clientWidth > 0 && this.element.clientHeight > 0;
    const moving = shown && this.draw(Math.min(now - (this.last ?? now), LONGEST_STEP));
    this.last = moving ? now : null;
    if (moving) this.request();
  }
}
