// A checkout in three steps, a sign-in with a one-time code, and two buttons to time.
import { randomInt } from "node:crypto";
import { Hono } from "hono";

export interface Shop {
  routes: Hono;
  /** The paths of the writes that it has taken. */
  writes: string[];
  /** What it has sent by "text message". */
  codes: string[];
}

const frame = (main: string) => `<!doctype html><title>Shop</title>
  <header><nav><a href=/>Shop</a> <a href=/offers>Offers</a> <a href=/help>Help</a></nav></header>${main}`;

/** Each screen is a form that is sent by script, and then gives way to the next. */
const screens = (name: string, ...forms: string[]) =>
  frame(`<main><form></form></main><script>
    const [form, forms] = [document.forms[0], ${JSON.stringify(forms)}];
    let at = 0;
    form.innerHTML = forms[at];
    form.onsubmit = async (event) => {
      event.preventDefault();
      const { ok } = await fetch("/${name}/" + at, { method: "POST", body: new URLSearchParams(new FormData(form)) });
      if (ok) form.innerHTML = forms[++at];
    };</script>`);

const field = (label: string, more = "") => `<p><label>${label} <input required ${more}></label>`;

const CHECKOUT = screens(
  "checkout",
  `<h1>Checkout: step 1 of 3</h1>${field("Name")}${field("Street")}
    <p><label>Country <select><option>Denmark<option>Norway<option>Sweden</select></label><p><button>Continue</button>`,
  `<h1>Checkout: step 2 of 3</h1>${field("Card number")}${field("Expiry")}<p><button>Review order</button>`,
  `<h1>Checkout: step 3 of 3</h1><table><tr><td>Teapot<td>$49.00<tr><td>Delivery<td>$5.90<tr><td>Total<td>$54.90</table>
    <p><label><input type=checkbox required>I accept the terms</label><p><button>Place order</button>`,
  "<h1>Thank you for your order</h1>",
);

const SIGN_IN = screens(
  "sign-in",
  `<h1>Sign in</h1>${field("Email")}${field("Password", "type=password")}<p><button>Sign in</button>`,
  `<h1>Check your phone</h1>${field("Code", "name=code autocomplete=one-time-code")}<p><button>Confirm</button>`,
  "<h1>Your orders</h1>",
);

const NOTES = frame(`<h1>Notes</h1><button onclick="more.hidden = !more.hidden">Details</button><p id=more hidden>More
  <p><button onclick="fetch('/notes/0', { method: 'POST' }).then(() => said.textContent = 'Saved ' + ++n)">Save</button>
  <p id=said role=status></p><script>n = 0</script>`);

export function createShop(): Shop {
  const [writes, codes]: [string[], string[]] = [[], []];
  const routes = new Hono()
    .get("/checkout", (context) => context.html(CHECKOUT))
    .get("/sign-in", (context) => context.html(SIGN_IN))
    .get("/notes", (context) => context.html(NOTES))
    .post("/:name/:screen", async (context) => {
      const { path } = context.req;
      if (path === "/sign-in/0") codes.push(String(randomInt(100_000, 1_000_000)));
      if (path === "/sign-in/1" && (await context.req.parseBody()).code !== codes.at(-1)) return context.json({}, 401);
      writes.push(path);
      return context.json({});
    });
  return { routes, writes, codes };
}
