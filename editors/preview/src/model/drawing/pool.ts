/** Hands out the same objects again in each frame, so that an edit makes no new materials and compiles no shaders. */
export class Pool<Item> {
  private readonly items: Item[] = [];
  private taken = 0;

  constructor(private readonly make: () => Item) {}

  take(): Item {
    return (this.items[this.taken++] ??= this.make());
  }

  takeBack(): void {
    this.taken = 0;
  }
}
