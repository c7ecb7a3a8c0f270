import type { PageMetadata } from "../../contract/browsing/capture.ts";

export function metadata(): PageMetadata {
  const link = (rel: string) => document.querySelector<HTMLLinkElement>(`link[rel~="${rel}" i]`)?.href.slice(0, 2000);
  const graph = [...document.querySelectorAll<HTMLMetaElement>('meta[property^="og:"]')].slice(0, 50);
  return {
    url: location.href,
    title: document.title,
    description: document.querySelector<HTMLMetaElement>('meta[name="description" i]')?.content ?? "",
    lang: document.documentElement?.lang ?? "",
    canonical: link("canonical"),
    favicon: link("icon"),
    openGraph: Object.fromEntries(graph.map((meta) => [meta.getAttribute("property")?.slice(3), meta.content])),
  };
}
