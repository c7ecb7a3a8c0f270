import type { App } from "../app.ts";
import { adminer } from "./adminer.ts";
import { django } from "./django.ts";
import { dokuwiki } from "./dokuwiki.ts";
import { gitea } from "./gitea.ts";
import { prefect } from "./prefect.ts";
import { reactAdmin } from "./react-admin.ts";
import { redmine } from "./redmine.ts";
import { tiddlywiki } from "./tiddlywiki.ts";
import { verdaccio } from "./verdaccio.ts";
import { wordpress } from "./wordpress.ts";

export const APPS: Record<string, App> = {
  adminer,
  django,
  dokuwiki,
  gitea,
  prefect,
  "react-admin": reactAdmin,
  redmine,
  tiddlywiki,
  verdaccio,
  wordpress,
};
