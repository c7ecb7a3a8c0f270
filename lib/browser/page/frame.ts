import type { Agent } from "../../injected/entries/agent.ts";
import { AGENT } from "../../injected/names.ts";
import type { Protocol, Session } from "../cdp/session.ts";

/** One document in one frame. When the frame navigates, calls on this reject as gone and a new one takes its place. */
export interface Frame {
  id: string;
  call<Name extends keyof Agent>(
    name: Name,
    ...args: Parameters<Agent[Name]>
  ): Promise<Awaited<ReturnType<Agent[Name]>>>;
  /** Runs a script of ours beside the agent. */
  evaluate<T>(source: string): Promise<T>;
  /** Whether an expression is true in the page's own world. One that throws is not. */
  holdsInPage(expression: string): Promise<boolean>;
  /** The agent's number for a node that Chromium has named. */
  idOfNode(backendNodeId: number): Promise<number>;
  /** The agent's number for the element that holds a child frame. */
  ownerOf(childId: string): Promise<number>;
}

// One string crosses the protocol far faster than a large object.
const CALL = `async function (name, ...args) { return JSON.stringify(await ${AGENT}[name](...args)) }`;

export function frameOf(session: Session, context: Protocol.Runtime.ExecutionContextDescription): Frame {
  const owners = new Map<string, Promise<number>>();

  async function invoke(name: string, args: Protocol.Runtime.CallArgument[]) {
    const { result, exceptionDetails } = await session.send("Runtime.callFunctionOn", {
      uniqueContextId: context.uniqueId,
      functionDeclaration: CALL,
      arguments: [{ value: name }, ...args],
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(`In-page ${name} failed: ${exceptionDetails.exception?.description}`);
    return result.value === undefined ? undefined : JSON.parse(result.value);
  }

  async function run(expression: string, returnByValue: boolean): Promise<Protocol.Runtime.RemoteObject> {
    const settings = { uniqueContextId: context.uniqueId, awaitPromise: true, returnByValue };
    const { result, exceptionDetails } = await session.send("Runtime.evaluate", { expression, ...settings });
    if (exceptionDetails) throw new Error(`An in-page script failed: ${exceptionDetails.exception?.description}`);
    return result;
  }

  async function holdsInPage(expression: string): Promise<boolean> {
    const { node } = await session.send("DOM.describeNode", { objectId: (await run("document", false)).objectId });
    // Without a context, a node resolves in the page's own world.
    const { object } = await session.send("DOM.resolveNode", { backendNodeId: node.backendNodeId });
    const { result } = await session.send("Runtime.callFunctionOn", {
      objectId: object.objectId,
      functionDeclaration: `async () => !!(await ${expression})`,
      awaitPromise: true,
    });
    return result.value === true;
  }

  async function idOfNode(backendNodeId: number): Promise<number> {
    const { object } = await session.send("DOM.resolveNode", { backendNodeId, executionContextId: context.id });
    return invoke("idOf", [{ objectId: object.objectId }]);
  }

  async function findOwner(frameId: string): Promise<number> {
    return idOfNode((await session.send("DOM.getFrameOwner", { frameId })).backendNodeId);
  }

  return {
    id: context.auxData.frameId,
    evaluate: async (source) => (await run(source, true)).value,
    holdsInPage,
    idOfNode,
    call: (name, ...args) =>
      invoke(
        name,
        args.map((value: unknown) => ({ value })),
      ),
    ownerOf(childId) {
      const owner = owners.get(childId) ?? findOwner(childId);
      owners.set(childId, owner);
      return owner;
    },
  };
}
