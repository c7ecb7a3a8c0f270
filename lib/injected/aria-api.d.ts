declare module "aria-api" {
  export function getName(element: Element): string;
}
