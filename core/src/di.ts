import "reflect-metadata";

export type { DependencyContainer } from "tsyringe";
export { container, inject, injectable } from "tsyringe";

/** Names a service of type `T` in a world's container. */
export type Token<T> = symbol & { readonly service?: T };

/** Makes a token. Equal names give equal tokens, so a plugin works beside a second copy of the kernel. */
export function token<T>(name: string): Token<T> {
  return Symbol.for(`trunnion.${name}`);
}

/** What a factory is given to reach the world's services. */
export interface Services {
  resolve<T>(token: Token<T>): T;
}
