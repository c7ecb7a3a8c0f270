// A request as a person would write it.

/** JSON with one step or expectation on each line. */
export function written(request: object): string {
  const inline = (value: unknown) => JSON.stringify(value, null, 1).replace(/\n\s*/g, " ");
  const fields = Object.entries(request).map(([name, value]) => {
    const text =
      Array.isArray(value) && value.length > 0 ? `[\n    ${value.map(inline).join(",\n    ")}\n  ]` : inline(value);
    return `  ${JSON.stringify(name)}: ${text}`;
  });
  return `{\n${fields.join(",\n")}\n}`;
}

const FILES: Record<string, string> = { screenshot: " -o screenshot.png", pdf: " -o page.pdf" };

const quoted = (text: string): string => (/^[\w:/.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** A POST if there is a body. Without a key, the command takes one from the environment. */
export function curlCommand(base: string, path: string, body?: string, key?: string): string {
  const header = key ? quoted(`x-api-key: ${key}`) : '"x-api-key: $AFTERIMAGE_API_KEY"';
  const data = body === undefined ? "" : ` --data-raw ${quoted(body)}`;
  return `curl -s ${quoted(`${base}/api/v1/${path}`)}${FILES[path] ?? ""} -H ${header}${data}`;
}
