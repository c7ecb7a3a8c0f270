const STYLES = `
  body { max-width: 860px; margin: 0 auto; padding: 32px; font: 16px/1.5 sans-serif; overflow-wrap: break-word }
  code { font-size: 0.9em; background: #8882; padding: 0.1em 0.3em; border-radius: 4px }
  pre { background: #8882; padding: 16px; border-radius: 6px; white-space: pre-wrap }
  pre code { background: none; padding: 0 }
  blockquote { margin-left: 0; padding-left: 16px; border-left: 4px solid #8886 }
  table { border-collapse: collapse }
  th, td { border: 1px solid #8886; padding: 6px 12px }
  img { max-width: 100% }`;

export async function documentOf(markdown: string): Promise<string> {
  const { default: markdownIt } = await import("markdown-it");
  const body = markdownIt({ html: true }).render(markdown.replace(/^\ufeff/, ""));
  return `<!doctype html><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<style>${STYLES}</style>${body}`;
}
