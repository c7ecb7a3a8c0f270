// An app's own JSON API, reached past the gateway, for making records.
export interface Api {
  send<Value>(method: string, path: string, body?: object): Promise<Value>;
}

export const apiAt = (base: string, headers: Record<string, string>): Api => ({
  async send(method, path, body) {
    const response = await fetch(base + path, {
      method,
      headers: { "content-type": "application/json", ...headers },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(30_000),
    });
    const answer = await response.text();
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${answer}`);
    return JSON.parse(answer || "{}");
  },
});

export const basicAuth = (credentials: string): Record<string, string> => ({
  authorization: `Basic ${btoa(credentials)}`,
});
