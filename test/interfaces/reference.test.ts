import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Ajv2020 } from "ajv/dist/2020.js";
import { afterAll, expect, test } from "vitest";
import { createApp } from "../../lib/api/app.ts";
import { expectation } from "../../lib/contract/browsing/expectations.ts";
import { step } from "../../lib/contract/browsing/steps.ts";
import { OPERATIONS } from "../../lib/contract/operations.ts";
import { startService } from "../support/service.ts";
import { endedJob } from "../support/until.ts";

const get = (path) => fetch(service.origin + path).then((response) => response.text());
const service = await startService();
const document = JSON.parse(await get("/openapi.json"));
const ajv = new Ajv2020({ strict: false }).addSchema(document, "openapi");
afterAll(() => service.stop());

function expectToFit({ $ref }, value) {
  const fits = ajv.getSchema(`openapi${$ref}`);
  expect(fits(value) || fits.errors).toBe(true);
}

test("OpenAPI describes exactly the routes that are served, and every reference in it resolves", () => {
  const served = createApp(service.server.runtime).routes.filter(({ path }) => path.startsWith("/api/v1"));
  const described = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace("{id}", ":id")}`),
  );
  expect(described.sort()).toEqual(served.map(({ method, path }) => `${method} ${path}`).sort());
  for (const [, kind, name] of JSON.stringify(document).matchAll(/"\$ref":"#\/components\/(\w+)\/([^"]+)"/g))
    expect(document.components[kind]).toHaveProperty(name);
});

const VERDICTS = {
  saved: "pass",
  silent: "uncertain",
  dead: "fail",
  invalid: "fail",
  forgotten: "fail",
  filmed: "pass",
  job: "pass",
};

// The log is that of an open page, so no example of it runs as it stands.
const WITH_EXAMPLES = Object.keys(OPERATIONS).filter((name) => name !== "log");

test.each(WITH_EXAMPLES)("each example of /%s runs, and its answer fits the schema", async (name) => {
  const { requestBody, responses } = document.paths[`/api/v1/${name}`].post;
  const { schema, examples } = requestBody.content["application/json"];
  expect(examples).not.toEqual({});
  for (const [example, { value }] of Object.entries(examples)) {
    expectToFit(schema, value);
    const inJson = "response_type" in OPERATIONS[name].request.shape ? { response_type: "json" } : {};
    const first = await service.ok(`/${name}`, { ...value, ...inJson });
    const answer = value.async ? (await endedJob(service, first.job_id)).output : first;
    expectToFit(responses[200].content["application/json"].schema, answer);
    if (name === "verify") expect(answer.verdict).toBe(VERDICTS[example]);
  }
});

test("an error fits its schema", async () => {
  const { schema } = document.components.responses.Error.content["application/json"];
  expectToFit(schema, (await service.call("/verify", { stepz: [] })).json);
});

test.each(["/docs", "/llms.txt"])("%s names every operation, step and expectation, and no other host", async (path) => {
  const text = await get(path);
  const variants = [...step.options, ...expectation.options].map(({ description }) => description.split("'")[0]);
  for (const name of [...Object.keys(OPERATIONS), ...variants]) expect(text).toContain(name);
  expect(new Set(text.match(/https?:\/\/[\w.:]+/g))).toEqual(new Set([service.origin]));
});

test.each(["/docs", "/llms.txt"])("%s tells of jobs, their event, its signature, and units", async (path) => {
  const text = await get(path);
  for (const words of ["totalTimeoutSec", "job.completed", "webhook-signature", "600 seconds", "600000 ms"])
    expect(text).toContain(words);
});

test("the first curl line of /llms.txt runs as written", async () => {
  const [line] = /curl .*/.exec(await get("/llms.txt"));
  const env = { PATH: process.env.PATH, AFTERIMAGE_API_KEY: service.key };
  expect(JSON.parse((await promisify(execFile)("sh", ["-c", line], { env })).stdout).verdict).toBe("pass");
});
