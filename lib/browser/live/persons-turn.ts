// Between calls a page in a window is a person's, who may sign in or solve a captcha there.
import { inBackground } from "../cdp/commands.ts";
import type { Context } from "../pool/context.ts";
import type { IdleWatch } from "./idle-watch.ts";

/** The page runs freely, and its dialogs, file choosers and popups are the person's to deal with. */
export function leaveToPerson({ page }: Context): IdleWatch {
  const { owner, keepsPopups } = page;
  const { mayAnswerDialogs } = owner;
  const takeChoosers = (enabled: boolean) =>
    page.setUpTabs("file choosers", ({ session }) => [session.send("Page.setInterceptFileChooserDialog", { enabled })]);
  owner.mayAnswerDialogs = () => false;
  page.keepsPopups = true;
  inBackground(takeChoosers(false));
  return {
    async end() {
      owner.mayAnswerDialogs = mayAnswerDialogs;
      page.keepsPopups = keepsPopups;
      // A page answers nothing behind a dialog that the person has left open.
      const heldUp = page.tabs.filter(({ openDialog }) => openDialog);
      await Promise.allSettled(
        heldUp.map(({ session }) => session.send("Page.handleJavaScriptDialog", { accept: false })),
      );
      inBackground(takeChoosers(true));
      return false;
    },
  };
}
