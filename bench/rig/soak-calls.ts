// The soak's calls. Each carries its own number, so that an answer meant for another call is noticed.
import assert from "node:assert/strict";
import { Hono } from "hono";
import sharp from "sharp";
import type { ScreenshotAnswer } from "../../lib/contract/browsing/capture.ts";
import type { DiffAnswer } from "../../lib/contract/browsing/diff.ts";
import type { InspectAnswer } from "../../lib/contract/browsing/inspect.ts";
import type { SequenceAnswer } from "../../lib/contract/browsing/sequence.ts";
import type { VerifyAnswer } from "../../lib/contract/browsing/verify.ts";

interface SoakCall {
  path: string;
  request: object;
  check(answer: unknown): unknown;
  /** The error that it is meant to get. */
  refusal?: string;
}

const call = <Answer>(path: string, request: object, check: (answer: Answer) => unknown): SoakCall => ({
  path,
  request,
  check,
});
const colourOf = (number: number): string => (0x808080 + number).toString(16);

export function soakPages(clicks: Map<number, number>): Hono {
  return new Hono()
    .get("/order/:number", (context) => {
      const number = Number(context.req.param("number"));
      const order = `fetch('', { method: 'POST' }).then(() => this.after(' Order ${number} placed'))`;
      return context.html(
        `<title>${number}</title><body bgcolor=#${colourOf(number)}><button onclick="${order}">Order</button>`,
      );
    })
    .post("/order/:number", (context) => {
      const number = Number(context.req.param("number"));
      clicks.set(number, (clicks.get(number) ?? 0) + 1);
      return context.json({}, number % 3 === 0 ? 500 : 200);
    });
}

async function showsColour(data: string | undefined, number: number): Promise<void> {
  const corner = sharp(Buffer.from(data ?? "", "base64")).extract({ left: 600, top: 400, width: 1, height: 1 });
  assert.equal(
    (await corner.removeAlpha().raw().toBuffer()).toString("hex"),
    colourOf(number),
    `Call ${number} got a wrong picture.`,
  );
}

const click = { action: "click", selector: "button" };

export const SOAK_CALLS: ((number: number, origin: string) => SoakCall)[] = [
  (number, origin) =>
    call<ScreenshotAnswer>("/screenshot", { url: `${origin}/order/${number}`, response_type: "json" }, ({ data }) =>
      showsColour(data, number),
    ),
  (number, origin) =>
    call<VerifyAnswer>(
      "/verify",
      {
        url: `${origin}/order/${number}`,
        steps: [click],
        expect: [{ type: "text", text: `Order ${number} placed` }],
        timeoutSec: 20,
      },
      ({ verdict, summary }) =>
        assert.equal(verdict, number % 3 === 0 ? "uncertain" : "pass", `Call ${number}: ${summary}`),
    ),
  (number, origin) =>
    call<InspectAnswer>("/inspect", { url: `${origin}/order/${number}` }, ({ title }) =>
      assert.equal(title, String(number)),
    ),
  (number, origin) =>
    call<SequenceAnswer>(
      "/sequence",
      { url: `${origin}/order/${number}`, steps: [click, { action: "screenshot" }] },
      ({ outputs }) => showsColour(outputs[0]?.data, number),
    ),
  (number) =>
    call<DiffAnswer>(
      "/diff",
      { html_a: "<p>Same", html_b: `<p>Same<p>${number}`, width: 400, height: 300 },
      ({ regions }) => assert.equal(regions[0]?.kind, "added"),
    ),
  (_, origin) =>
    call<InspectAnswer>("/inspect", { url: `${origin}/startbootstrap-sb-admin-2/login.html` }, ({ forms }) =>
      assert.equal(forms.length, 1),
    ),
  () => ({
    ...call("/screenshot", { html: "", selector: "a[" }, () => assert.fail("A broken selector was taken.")),
    refusal: "400 invalid_request",
  }),
];
