// Keeps a view up to date, in any host. It asks for more only when the view has drawn the last, and is in sight.
import type { View } from "../shared/view";
import type { Host } from "./host";
import type { News } from "./protocol";

export class Link<Message> {
  private page = "";
  private view?: View<Message>;

  constructor(
    private readonly host: Host,
    private readonly viewFor: (first: Message) => View<Message>,
    private readonly showProblem: (problem: string | null) => void,
  ) {
    host.addEventListener("change", () => {
      this.view?.setHidden(host.hidden);
    });
  }

  pick(pick: object): void {
    // If the server has gone, the request for news says so.
    this.host.ask({ type: "pick", page: this.page, pick }).catch(() => undefined);
  }

  async follow(): Promise<never> {
    for (;;) {
      this.page = Math.random().toString(36);
      // Asked for now, since the server may be back before the failure is known.
      const changed = this.hostChanged();
      try {
        await this.takeNews();
      } catch (error) {
        this.showProblem(error instanceof Error ? error.message : String(error));
        await changed;
      }
    }
  }

  private async takeNews(): Promise<never> {
    for (;;) {
      while (this.host.hidden) await this.hostChanged();
      const news = (await this.host.ask({ type: "news", page: this.page })) as News<Message>;
      document.title = news.title;
      this.showProblem(news.problem && `${news.title}: ${news.problem}`);
      for (const message of news.messages) {
        this.view ??= this.viewFor(message);
        this.view.receive(message);
      }
      this.view?.setHidden(this.host.hidden);
      await this.view?.drawn();
    }
  }

  private hostChanged(): Promise<unknown> {
    return new Promise((resolve) => {
      this.host.addEventListener("change", resolve, { once: true });
    });
  }
}
