// WordPress: classic admin pages with some Ajax, and the block editor, which is React over a REST API.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Action,
  type App,
  button,
  click,
  element,
  fill,
  noText,
  PASSWORD,
  type Place,
  sends,
  text,
  USER,
  url,
  WRONG_PASSWORD,
  waitFor,
} from "../app.ts";
import { type Database, startMariadb } from "../hosting/database.ts";
import { aptInstall, aptUnpack } from "../hosting/install.ts";
import { startPhp } from "../hosting/server.ts";

// The form moves the focus to its first field 200 ms after it loads.
const credentials = (user: string, password: string) => [
  waitFor("#user_login:focus"),
  fill("#user_login", user),
  fill("#user_pass", password),
];

export const wordpress: App = {
  install(home) {
    aptInstall("php-cli", "php-mysql", "php-gd", "php-xml", "mariadb-server-core", "mariadb-client-core");
    aptUnpack(
      home,
      "wordpress",
      "wordpress-theme-twentytwentythree",
      "libjs-cropper",
      "libjs-underscore",
      "php-getid3",
    );
  },
  async start(place) {
    const database = await startMariadb(place);
    await startPhp(place, makeSite(place, database.socket));
    return actions(database);
  },
  signIn: {
    path: "/wp-login.php",
    steps: [...credentials(USER, PASSWORD), click("#wp-submit"), waitFor("#wpadminbar")],
  },
};

function makeSite({ home, data, origin }: Place, socket: string): string {
  const site = join(data, "site");
  // Debian links the libraries in, and the server settings from /etc, which the site does without.
  const filter = (path: string) => !/(?:\.htaccess|ca-bundle\.crt)$/.test(path);
  cpSync(join(home, "root/usr/share/wordpress"), site, { recursive: true, dereference: true, filter });
  const constants = {
    DB_NAME: "app",
    DB_USER: "root",
    DB_PASSWORD: "",
    DB_HOST: `localhost:${socket}`,
    WP_HOME: origin,
    WP_SITEURL: origin,
    WP_HTTP_BLOCK_EXTERNAL: true,
    DISABLE_WP_CRON: true,
    AUTOMATIC_UPDATER_DISABLED: true,
  };
  const defines = Object.entries(constants).map(([name, value]) => `define('${name}', ${JSON.stringify(value)});`);
  writeFileSync(
    join(site, "wp-config.php"),
    `<?php\n${defines.join("\n")}\n$table_prefix = 'wp_';\nrequire ABSPATH . 'wp-settings.php';`,
  );
  mkdirSync(join(site, "wp-content/mu-plugins"));
  writeFileSync(
    join(site, "wp-content/mu-plugins/offline.php"),
    `<?php
    add_filter('pre_http_request', fn() => new WP_Error('offline', 'Outside requests are off.'));
    add_filter('pre_wp_mail', '__return_true');
    remove_action('wp_head', 'print_emoji_detection_script', 7);
    add_action('admin_menu', function () {
      foreach (['core', 'plugins', 'themes'] as $kind) remove_action('admin_init', "_maybe_update_$kind");
    });`,
  );
  const install = `
    define('WP_INSTALLING', true);
    require 'wp-load.php';
    require 'wp-admin/includes/upgrade.php';
    wp_install('Garden notes', '${USER}', '${USER}@example.test', false, '', '${PASSWORD}');
    update_option('show_avatars', 0);
    update_option('permalink_structure', '');
    update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => gmdate('c')]);`;
  execFileSync("php", ["-r", install], { cwd: site });
  return site;
}

function actions(database: Database): Action[] {
  const now = () => new Date().toISOString().slice(0, 19);
  const newPost = (post_title: string) =>
    database.insert("wp_posts", {
      post_title,
      post_author: 1,
      post_content: "Sow in spring.",
      post_date: now(),
      post_date_gmt: now(),
    });
  const newComment = (comment: Record<string, string | number>) =>
    database.insert("wp_comments", { comment_date: now(), comment_date_gmt: now(), ...comment });
  function newTerm(taxonomy: string, name: string): number {
    const term_id = database.insert("wp_terms", { name, slug: name.toLowerCase().replace(" ", "-") });
    database.insert("wp_term_taxonomy", { term_id, taxonomy });
    return term_id;
  }

  return [
    {
      name: "sign in",
      asVisitor: true,
      canBeRefused: true,
      prepare(id, refused) {
        // WordPress still takes a plain MD5 hash, and replaces it at the first sign-in.
        const user = database.insert("wp_users", {
          user_login: id,
          user_nicename: id,
          display_name: id,
          user_pass: hash("md5", PASSWORD),
        });
        database.insert("wp_usermeta", {
          user_id: user,
          meta_key: "wp_capabilities",
          meta_value: 'a:1:{s:6:"author";b:1;}',
        });
        return {
          path: "/wp-login.php",
          setup: credentials(id, refused ? WRONG_PASSWORD : PASSWORD),
          steps: [click("#wp-submit")],
          expect: [url("/wp-admin*")],
          isWrite: sends("POST", "/wp-login.php"),
          happened: () => database.has(`wp_usermeta where user_id = ${user} and meta_key = 'session_tokens'`),
        };
      },
    },
    {
      name: "publish a post",
      prepare: (id) => ({
        path: "/wp-admin/post-new.php",
        setup: [fill(".editor-post-title__input", `Pruning roses ${id}`), click(".editor-post-publish-panel__toggle")],
        steps: [click(".editor-post-publish-panel .editor-post-publish-button")],
        expect: [text("Post published")],
        recheck: { path: "/wp-admin/edit.php?post_status=publish", expect: [text(`Pruning roses ${id}`)] },
        isWrite: sends("POST", "posts", '"status":"publish"'),
        happened: () => database.has(`wp_posts where post_title = 'Pruning roses ${id}' and post_status = 'publish'`),
      }),
    },
    {
      name: "add a category",
      canBeRefused: true,
      prepare(id, refused) {
        const name = `Herbs ${id}`;
        const older = refused ? newTerm("category", name) : 0;
        const path = "/wp-admin/edit-tags.php?taxonomy=category";
        return {
          path,
          setup: [fill("#tag-name", name)],
          steps: [click("#submit")],
          expect: [text(name, { within: "#the-list" })],
          recheck: { path, expect: [text(name, { within: "#the-list" })] },
          isWrite: sends("POST", "/admin-ajax.php", "action=add-tag"),
          happened: () => database.has(`wp_terms where name = '${name}' and term_id != ${older}`),
        };
      },
    },
    {
      name: "comment on a post",
      canBeRefused: true,
      prepare(id, refused) {
        const [post, comment] = [newPost("Sweet peas"), `Mine flowered in June ${id}`];
        const author = { user_id: 1, comment_author: USER, comment_author_email: `${USER}@example.test` };
        const older = refused ? newComment({ comment_post_ID: post, comment_content: comment, ...author }) : 0;
        return {
          path: `/?p=${post}`,
          setup: [fill("#comment", comment)],
          steps: [click(button("Post Comment"))],
          expect: [text(comment)],
          recheck: { path: `/?p=${post}`, expect: [text(comment)] },
          isWrite: sends("POST", "/wp-comments-post.php"),
          happened: () => database.has(`wp_comments where comment_post_ID = ${post} and comment_ID != ${older}`),
        };
      },
    },
    {
      name: "approve a comment",
      prepare(id) {
        const content = `Do they need a frame ${id}`;
        const comment = newComment({
          comment_post_ID: newPost("Runner beans"),
          comment_author: "Reader",
          comment_content: content,
          comment_approved: 0,
        });
        return {
          path: "/wp-admin/edit-comments.php",
          setup: [{ action: "hover", selector: `#comment-${comment}` }],
          steps: [click(`#comment-${comment} .approve a`)],
          expect: [element(`#comment-${comment}:not(.unapproved)`)],
          recheck: { path: "/wp-admin/edit-comments.php?comment_status=approved", expect: [text(content)] },
          isWrite: sends("POST", "/admin-ajax.php", "action=dim-comment"),
          happened: () => database.has(`wp_comments where comment_ID = ${comment} and comment_approved = '1'`),
        };
      },
    },
    {
      name: "delete a tag",
      prepare(id) {
        const tag = newTerm("post_tag", `Frost ${id}`);
        const path = "/wp-admin/edit-tags.php?taxonomy=post_tag";
        return {
          path,
          dialogs: "accept",
          setup: [{ action: "hover", selector: `#tag-${tag}` }],
          steps: [click(`#tag-${tag} .delete-tag`)],
          expect: [noText(`Frost ${id}`)],
          recheck: { path, expect: [noText(`Frost ${id}`)] },
          isWrite: sends("POST", "/admin-ajax.php", "action=delete-tag"),
          happened: () => !database.has(`wp_terms where term_id = ${tag}`),
        };
      },
    },
  ];
}
