import { z } from "zod";
import {
  currentKey,
  issuedKey,
  keyDescription,
  keyList,
  keyRequest,
  ownKeyRequest,
  pageQuery,
  usageAnswer,
} from "./resources/accounts.ts";
import { checkAnswer, checkQuery } from "./resources/checks.ts";
import { pinList, pinState, uploadedImage } from "./resources/images.ts";
import { jobAnswer, jobList, jobSummary } from "./resources/jobs.ts";
import { reportAnswer, reportList, reportQuery } from "./resources/reports.ts";
import { sessionAnswer, sessionList, sessionRequest, storageState } from "./resources/sessions.ts";

export interface Route {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** Under `/api/v1`. */
  path: string;
  summary: string;
  access: "anyone" | "key" | "operator";
  /** The JSON body, or for a GET the query. `bytes` is an image's own bytes. */
  request?: z.ZodType | "bytes";
  answer: z.ZodType | "bytes";
  /** 200 unless given. */
  status?: 201;
}

const deleted = z.object({ id: z.string(), deleted: z.literal(true) });
const unpinned = z.object({ id: z.string(), pinned: z.literal(false) });

const deviceList = z.object({
  devices: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      width: z.number(),
      height: z.number(),
      deviceScaleFactor: z.number(),
      mobile: z.boolean(),
    }),
  ),
});

/** Every route that is not one of `OPERATIONS`. The first that matches is taken. */
// biome-ignore format: a table
export const ROUTES = {
  getUsage:      { method: "GET",    path: "/usage",          access: "key",      summary: "This month's usage", answer: usageAnswer },
  listDevices:   { method: "GET",    path: "/devices",        access: "anyone",   summary: "List the device presets", answer: deviceList },
  createKey:     { method: "POST",   path: "/keys",           access: "anyone",   summary: "Get a key", request: keyRequest, answer: issuedKey, status: 201 },
  getCurrentKey: { method: "GET",    path: "/keys/current",   access: "key",      summary: "Describe this key", answer: currentKey },
  changeOwnKey:  { method: "PATCH",  path: "/keys/current",   access: "key",      summary: "Change this key's defaults", request: ownKeyRequest, answer: currentKey },
  rotateKey:     { method: "POST",   path: "/keys/rotate",    access: "key",      summary: "Replace this key, keeping usage and data", answer: issuedKey },
  revokeOwnKey:  { method: "DELETE", path: "/keys/current",   access: "key",      summary: "Revoke this key", answer: deleted },
  listKeys:      { method: "GET",    path: "/keys",           access: "operator", summary: "List keys", request: pageQuery, answer: keyList },
  changeKey:     { method: "PATCH",  path: "/keys/:id",       access: "operator", summary: "Change a key's name, plan or limit", request: keyRequest, answer: keyDescription },
  revokeKey:     { method: "DELETE", path: "/keys/:id",       access: "operator", summary: "Revoke a key", answer: deleted },
  uploadImage:   { method: "POST",   path: "/images",         access: "key",      summary: "Store an image, for one call", request: "bytes", answer: uploadedImage },
  listPins:      { method: "GET",    path: "/images",         access: "key",      summary: "List pinned images", answer: pinList },
  getImage:      { method: "GET",    path: "/images/:id",     access: "key",      summary: "Download an image", answer: "bytes" },
  deleteImage:   { method: "DELETE", path: "/images/:id",     access: "key",      summary: "Delete an image", answer: deleted },
  pinImage:      { method: "POST",   path: "/images/:id/pin", access: "key",      summary: "Keep an image as a baseline", answer: pinState },
  unpinImage:    { method: "DELETE", path: "/images/:id/pin", access: "key",      summary: "Let a pinned image expire", answer: unpinned },
  listReports:   { method: "GET",    path: "/reports",        access: "key",      summary: "List verdicts, newest first", request: reportQuery, answer: reportList },
  getReport:     { method: "GET",    path: "/reports/:id",    access: "key",      summary: "A verdict's report, with its timeline", answer: reportAnswer },
  deleteReport:  { method: "DELETE", path: "/reports/:id",    access: "key",      summary: "Delete a report and its images", answer: deleted },
  listJobs:      { method: "GET",    path: "/jobs",           access: "key",      summary: "List jobs, newest first", request: pageQuery, answer: jobList },
  getJob:        { method: "GET",    path: "/jobs/:id",       access: "key",      summary: "A job's progress and output", answer: jobAnswer },
  cancelJob:     { method: "DELETE", path: "/jobs/:id",       access: "key",      summary: "Cancel a queued job", answer: jobSummary },
  createSession: { method: "POST",   path: "/sessions",       access: "key",      summary: "Start a session", request: sessionRequest, answer: sessionAnswer, status: 201 },
  listSessions:  { method: "GET",    path: "/sessions",       access: "key",      summary: "List sessions", answer: sessionList },
  getSessionState: { method: "GET",  path: "/sessions/:id/state", access: "key",  summary: "A session's cookies and storage, as authState takes them", answer: storageState },
  getCheck:      { method: "GET",    path: "/sessions/:id/check", access: "key",  summary: "What a live session did, as a check that does it again", request: checkQuery, answer: checkAnswer },
  deleteSession: { method: "DELETE", path: "/sessions/:id",   access: "key",      summary: "End a session", answer: deleted },
} as const satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;

type Read<Schema> = Schema extends z.ZodType ? z.output<Schema> : Schema extends "bytes" ? Uint8Array : undefined;
export type RouteRequest<Name extends RouteName> = (typeof ROUTES)[Name] extends { request: infer Schema }
  ? Read<Schema>
  : undefined;
export type RouteAnswer<Name extends RouteName> = Read<(typeof ROUTES)[Name]["answer"]>;
