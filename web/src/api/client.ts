// The service's routes. Addresses are relative, so the page also works behind a proxy's path prefix.

import { isTransient, refusal, RequestError } from "./errors";
import type { Description, Envelope, Explanation, Pack, Report, Rule } from "./types";

/** Twice what the service gives a request by default, in its queue and at work. */
const PATIENCE_SECONDS = 30;

export class Client {
  constructor(
    private readonly token: string,
    private readonly onUnauthorized: () => void,
  ) {}

  validate(envelope: Envelope, isOnlyNew: boolean, signal: AbortSignal): Promise<Report> {
    return this.send(isOnlyNew ? "v1/validate?only=new" : "v1/validate", signal, envelope);
  }

  describe(envelope: Envelope, signal: AbortSignal): Promise<Description> {
    return this.send("v1/describe", signal, envelope);
  }

  explain(error: string, files: Envelope["files"] | undefined, signal: AbortSignal): Promise<Explanation> {
    return this.send("v1/explain", signal, { error, files });
  }

  /** The built-in rules, and the own rules of the pack or else the default one, if the caller may use it. */
  async rules(pack: string, signal: AbortSignal): Promise<Rule[]> {
    const list = async (query: string) => (await this.send<{ rules: Rule[] }>(`v1/rules${query}`, signal)).rules;
    try {
      const name = pack || (await this.send<{ default: string }>("v1/packs", signal)).default;
      return await list(`?pack=${encodeURIComponent(name)}`);
    } catch (error) {
      if (isTransient(error)) throw error;
      return list("");
    }
  }

  /** As the pack has it, or else as any other that the caller may use does. */
  rule(id: string, pack: string, signal: AbortSignal): Promise<Rule> {
    const route = `v1/rules/${encodeURIComponent(id)}`;
    if (!pack) return this.send(route, signal);
    return this.send<Rule>(`${route}?pack=${encodeURIComponent(pack)}`, signal).catch((error: unknown) => {
      if (isTransient(error)) throw error;
      return this.send<Rule>(route, signal);
    });
  }

  async packs(signal: AbortSignal): Promise<Pack[]> {
    return (await this.send<{ packs: Pack[] }>("v1/packs", signal)).packs;
  }

  async regions(signal: AbortSignal): Promise<string[]> {
    return (await this.send<{ regions: { name: string }[] }>("v1/regions", signal)).regions.map(({ name }) => name);
  }

  private async send<T>(route: string, signal: AbortSignal, body?: object): Promise<T> {
    const headers = new Headers({ Accept: "application/json" });
    if (this.token) headers.set("Authorization", `Bearer ${this.token}`);
    if (body) headers.set("Content-Type", "application/json");

    const timeout = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
    const fail = (message: string) => () => {
      throw new RequestError(
        timeout.aborted ? `The service did not answer in ${PATIENCE_SECONDS} seconds.` : message,
        0,
      );
    };
    const response = await fetch(route, {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
      headers,
      signal: AbortSignal.any([signal, timeout]),
    }).catch(fail("The service did not answer."));
    if (response.ok) return (await response.json().catch(fail("The service's answer could not be read."))) as T;

    if (response.status === 401) this.onUnauthorized();
    throw await refusal(response);
  }
}
