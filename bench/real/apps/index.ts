import type { App } from "../app.ts";
import { adminer } from "./adminer.ts";
import { django } from "./django.ts";
import { dokuwiki } from "./dokuwiki.ts";
import { gitea } from "./gitea.ts";
import { jupyterlab } from "./jupyterlab.ts";
import { mediawiki } from "./mediawiki.ts";
import { mlflow } from "./mlflow.ts";
import { nodeRed } from "./node-red.ts";
import { phpmyadmin } from "./phpmyadmin.ts";
import { prefect } from "./prefect.ts";
import { radicale } from "./radicale.ts";
import { reactAdmin } from "./react-admin.ts";
import { redmine } from "./redmine.ts";
import { syncthing } from "./syncthing.ts";
import { tiddlywiki } from "./tiddlywiki.ts";
import { transmission } from "./transmission.ts";
import { verdaccio } from "./verdaccio.ts";
import { wagtail } from "./wagtail.ts";
import { wordpress } from "./wordpress.ts";

export const APPS: Record<string, App> = {
  adminer,
  django,
  dokuwiki,
  gitea,
  jupyterlab,
  mediawiki,
  mlflow,
  "node-red": nodeRed,
  phpmyadmin,
  prefect,
  radicale,
  "react-admin": reactAdmin,
  redmine,
  syncthing,
  tiddlywiki,
  transmission,
  verdaccio,
  wagtail,
  wordpress,
};
